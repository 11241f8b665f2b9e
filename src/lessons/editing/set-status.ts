import { UsageError } from '../../core/errors.js';
import type { Lesson, LessonStatus } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';

/** Changes nothing unless every id is known. */
export async function setStatus(
  { lessons }: Store,
  ids: readonly string[],
  status: LessonStatus,
): Promise<Lesson[]> {
  const found = await Promise.all(
    [...new Set(ids)].map(async (id) => {
      const lesson = (await lessons.versions(id)).at(-1);
      if (lesson) return lesson;
      throw new UsageError(`There is no lesson ${id}. \`unrepeat lessons list\` shows the ids.`);
    }),
  );
  return Promise.all(
    found.map((lesson) => (lesson.status === status ? lesson : lessons.edit(lesson, { status }))),
  );
}
