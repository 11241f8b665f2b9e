import type { Lesson } from '../../core/lesson.js';
import { inUse } from '../../core/lesson.js';
import type { Scope } from '../../core/scope.js';
import type { Reflection, Task } from '../../core/trial.js';
import { type Recalled, recallLessons } from '../../lessons/recall/index.js';
import type { LearningContext, LearningPhase, Method } from '../methods/method.js';
import type { RunSettings } from './settings.js';

/** What a method knows of a task before its first attempt. */
export interface Remembered {
  advice: string;
  lessons: Pick<Lesson, 'id' | 'version'>[];
  reflections: Reflection[];
}

export type Remember = (task: Task, scope: Scope) => Promise<Remembered>;

export function remembering(
  learningContext: LearningContext,
  { learning }: Method,
  { recall: wanted, memory = 3 }: RunSettings,
): Remember {
  const { store } = learningContext;
  const advise: LearningPhase['advise'] =
    learning?.advise ?? (({ input }) => recallLessons(store, input, { statuses: inUse }));
  return async (task, scope) =>
    wanted === 'similar'
      ? remembered(await recallLessons(store, task.input, { statuses: inUse, reflections: memory }))
      : remembered(
          ['lessons', 'all'].includes(wanted) ? await advise(task, learningContext, scope) : undefined,
          ['reflections', 'all'].includes(wanted) ? await store.reflections.latest(task, memory) : [],
        );
}

export function remembered(recalled?: Recalled, reflections: Reflection[] = []): Remembered {
  const { advice = '', lessons = [] } = recalled ?? {};
  return { advice, reflections, lessons: lessons.map(({ id, version }) => ({ id, version })) };
}
