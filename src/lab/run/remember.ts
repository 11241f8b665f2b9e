import type { Lesson } from '../../core/lesson.js';
import { inUse } from '../../core/lesson.js';
import type { Examples } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import type { Reflection, Task } from '../../core/trial.js';
import { recallExamples, tokensPerExample } from '../../lessons/examples/index.js';
import { withChecks } from '../../lessons/recall/checks.js';
import { recallLessons } from '../../lessons/recall/index.js';
import type { Advised, LearningContext, LearningPhase, Method } from '../methods/method.js';
import type { RunSettings } from './settings.js';

/** What a method knows of a task before its first attempt. */
export interface Remembered {
  advice: string;
  examples?: Examples;
  lessons: Pick<Lesson, 'id' | 'version'>[];
  reflections: Reflection[];
  /** The lessons whose checks run before the actor's calls. */
  checks?: readonly Lesson[];
}

export type Remember = (task: Task, scope: Scope) => Promise<Remembered>;

/** With `runsChecks`, the actor is one of ours, before whose calls the lessons' checks can run. */
export function remembering(
  learningContext: LearningContext,
  { learning }: Method,
  { recall: wanted, memory = 3, examples = learning?.examples }: RunSettings,
  runsChecks: boolean,
): Remember {
  const { store } = learningContext;
  const options = { statuses: inUse, runsChecks };
  const advise: LearningPhase['advise'] =
    learning?.advise ?? (({ input }) => recallLessons(store, input, options));
  async function recall(task: Task, scope: Scope): Promise<Advised | undefined> {
    if (wanted === 'none' || wanted === 'reflections') return undefined;
    const recalled = await (wanted === 'similar'
      ? recallLessons(store, task.input, { ...options, reflections: memory })
      : advise(task, learningContext, scope));
    return { ...recalled, checks: withChecks(await store.lessons.list(inUse)) };
  }
  return async (task, scope) => {
    const recalled = await recall(task, scope);
    const hasReflections = wanted === 'reflections' || wanted === 'all';
    const reflections = hasReflections ? await store.reflections.latest(task, memory) : [];
    return withExamples(remembered(recalled, reflections), task, store, { count: examples });
  };
}

/** A run of the task itself would be its answer, and is never shown. */
export async function withExamples(
  known: Remembered,
  { input }: Task,
  store: Store,
  { count = 0, passesOnly }: { count?: number; passesOnly?: boolean },
): Promise<Remembered> {
  const examples = await recallExamples(store, input, {
    count,
    maxTokens: count * tokensPerExample,
    othersOnly: true,
    passesOnly,
  });
  if (!examples) return known;
  return { ...known, examples, advice: [examples.text, known.advice].filter(Boolean).join('\n\n') };
}

export function remembered(recalled?: Advised, reflections: Reflection[] = []): Remembered {
  const { advice = '', lessons = [], checks = [] } = recalled ?? {};
  const shown = lessons.map(({ id, version }) => ({ id, version }));
  return { advice, reflections, lessons: shown, ...(checks.length > 0 && { checks }) };
}
