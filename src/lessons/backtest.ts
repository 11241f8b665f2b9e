import { UsageError } from '../core/errors.js';
import { inUse, type Lesson, type LessonCheck } from '../core/lesson.js';
import { uniqueBy } from '../core/lists.js';
import type { Store } from '../core/store.js';
import { compileCheck } from '../learn/checks/compile.js';
import { backtestLessons, type CheckReport } from '../learn/checks/of-lessons.js';
import { findLesson } from './find.js';

export interface BacktestRequest {
  /** The default is every candidate, active and proven lesson that has a check. */
  lessons?: readonly string[];
  /** One to try in their place, which is not stored. */
  check?: LessonCheck;
  examples?: number;
  signal?: AbortSignal;
}

export interface BacktestReport extends CheckReport {
  /** Every check compiles, is within the limit on false stops, and has no warning. */
  passed: boolean;
}

export async function backtestChecks(store: Store, request: BacktestRequest = {}): Promise<BacktestReport> {
  const { lessons, broken } = await backtestLessons(store, await chosen(store, request), request);
  const passed = broken.length === 0 && lessons.every((one) => one.isWithinLimit && !one.warning);
  return { lessons, broken, passed };
}

async function chosen(store: Store, { lessons: ids = [], check }: BacktestRequest): Promise<Lesson[]> {
  if (check) {
    if (ids.length > 0)
      throw new UsageError('Give either lesson ids or a check to try with --stop-when, not both.');
    compileCheck(check);
    return [
      { id: '(unsaved)', version: 1, rule: '', evidence: [], author: 'person', status: 'candidate', check },
    ];
  }
  if (ids.length === 0) return store.lessons.list(inUse);
  const lessons = await Promise.all(ids.map((id) => findLesson(store, id)));
  const without = lessons.find((lesson) => !lesson.check);
  if (without)
    throw new UsageError(
      `Lesson ${without.id} has no check. \`unrepeat lessons edit ${without.id} --check-tool TOOL --stop-when EXPRESSION\` gives it one.`,
    );
  return uniqueBy(lessons, ({ id }) => id);
}
