import { inUse } from '../../core/lesson.js';
import { learn } from '../../learn/index.js';
import { recallLessons } from '../../lessons/recall/index.js';
import { single } from './baselines.js';
import type { LearningPhase, Method } from './method.js';

export const fromOneAttempt: LearningPhase = {
  practise: single.solver,
  learn: ({ store }, { signal }) => learn(store, { signal }),
  advise: (task, { store }) => recallLessons(store, task.input, { statuses: inUse }),
};

export const lessons: Method = {
  name: 'lessons',
  summary: 'Learn from one attempt at each training task, then make one attempt with the relevant lessons.',
  learning: fromOneAttempt,
  solver: single.solver,
};
