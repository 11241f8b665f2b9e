import { type Lesson, type LessonStatus, lessonText } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { wordsOf } from '../../platform/language/words.js';
import { defaultTokens, fitted } from './index.js';

const considered = 100;

/** The lessons that are tied to a tool, as many as fit. One that lists no tools is tied to those that its text names. */
export async function lessonsOnTool(
  { lessons }: Pick<Store, 'lessons'>,
  tool: string,
  statuses: readonly LessonStatus[],
): Promise<Lesson[]> {
  const found = await lessons.search(`${tool} ${wordsOf(tool).join(' ')}`, considered, statuses);
  const isTied = (lesson: Lesson): boolean =>
    (lesson.tools?.length ? lesson.tools : lessonText(lesson).split(/[^\w-]+/)).includes(tool);
  return fitted(defaultTokens, found.filter(isTied)).lessons;
}
