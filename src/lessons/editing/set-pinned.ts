import { UsageError } from '../../core/errors.js';
import { approved, type Lesson } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';

/** Pinning a candidate approves it. Nothing is changed unless every one can be pinned. */
export async function setPinned(
  { lessons }: Store,
  chosen: readonly Lesson[],
  pinned: boolean,
): Promise<Lesson[]> {
  const unfit = pinned && chosen.find(({ status }) => status === 'retired' || status === 'quarantined');
  if (unfit) throw new UsageError(`Lesson ${unfit.id} is ${unfit.status}. Approve it before you pin it.`);
  const change = ({ status }: Lesson) =>
    pinned
      ? { pinned, status: approved.includes(status) ? status : ('active' as const) }
      : { pinned: undefined };
  return Promise.all(
    [...new Map(chosen.map((lesson) => [lesson.id, lesson])).values()].map((lesson) =>
      Boolean(lesson.pinned) === pinned ? lesson : lessons.edit(lesson, change(lesson)),
    ),
  );
}
