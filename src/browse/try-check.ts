import type { LessonCheck } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import {
  type Example,
  type ExampleKind,
  falseStopLimit,
  type Tally,
} from '../learn/checks/backtest/result.js';
import { mistakeIn } from '../learn/checks/compile.js';
import { backtestLessons, type TestedLesson } from '../learn/checks/of-lessons.js';
import { checkSchema } from '../platform/store/lesson-schema.js';
import { sampleOf } from './sample.js';

export interface NamedExample extends Example {
  task?: string;
  trial?: number;
}

export interface BacktestView
  extends Tally,
    Pick<TestedLesson, 'check' | 'isWithinLimit' | 'warning' | 'sourceTasks' | 'otherTasks'> {
  /** The share of its calls in passed runs that it may stop falsely. */
  limit: number;
  /** Up to 50 of each kind, one from a run. */
  examples: Record<ExampleKind, NamedExample[]>;
  /** The store has more runs than were read. */
  isSample: boolean;
}

export interface CheckToTry extends LessonCheck {
  /** The id of the lesson that it is for, which gives the tasks that it came from. */
  lesson?: string;
  /** Read every run, and not a sample. */
  isWhole?: boolean;
}

const mostExamples = 50;

/** Back-tests a check that need not be saved, or says why it is none. */
export async function tryCheck(
  store: Store,
  { lesson: id, isWhole, ...check }: CheckToTry,
  { signal }: { signal?: AbortSignal } = {},
): Promise<{ mistake: string } | BacktestView> {
  const mistake = checkSchema.safeParse(check).error?.issues[0]?.message ?? mistakeIn(check);
  if (mistake) return { mistake };
  const lesson = id === undefined ? undefined : (await store.lessons.versions(id)).at(-1);
  const sample = sampleOf(store);
  const tried = { id: '(unsaved)', status: 'candidate', rule: '', check, sources: lesson?.sources } as const;
  const { lessons } = await backtestLessons(isWhole ? store : sample.store, [tried], {
    examples: mostExamples,
    signal,
  });
  const { id: _id, text: _text, status: _status, examples, ...tested } = lessons[0] as TestedLesson;
  return {
    ...tested,
    limit: falseStopLimit,
    isSample: sample.isCut(),
    examples: await named(store, examples),
  };
}

async function named(store: Store, examples: TestedLesson['examples']): Promise<BacktestView['examples']> {
  const ids = Object.values(examples).flatMap((some) => some.map(({ trajectory }) => trajectory));
  const names = new Map<string, Pick<NamedExample, 'task' | 'trial'>>();
  for await (const { id, task, source } of store.traces.heads({ ids }))
    names.set(id, { task, trial: source.trial });
  const entries = Object.entries(examples).map(([kind, some]) => [
    kind,
    some.map((example) => ({ ...example, ...names.get(example.trajectory) })),
  ]);
  return Object.fromEntries(entries);
}
