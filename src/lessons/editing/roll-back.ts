import { UsageError } from '../../core/errors.js';
import type { Lesson } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';

/** Brings back a version whole, its status included. It is a new version, so it can be rolled back in turn. */
export async function rollBack({ lessons }: Store, lesson: Lesson, to = lesson.version - 1): Promise<Lesson> {
  const earlier = (await lessons.versions(lesson.id)).find(({ version }) => version === to);
  if (!earlier || to >= lesson.version) {
    const choice =
      lesson.version === 1 ? 'It has never been changed.' : `Choose from 1 to ${lesson.version - 1}.`;
    throw new UsageError(`Lesson ${lesson.id} has no earlier version${to > 0 ? ` ${to}` : ''}. ${choice}`);
  }
  const cleared = Object.fromEntries(Object.keys(lesson).map((key) => [key, undefined]));
  return lessons.edit(lesson, { ...cleared, ...earlier, restores: to });
}
