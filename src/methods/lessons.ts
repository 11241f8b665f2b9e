import { learn } from '../app/learn.js';
import { inUse } from '../core/lesson.js';
import { recallLessons } from '../memory/recall.js';
import { single } from './baselines.js';
import type { LearningPhase, Method } from './method.js';

export const fromOneAttempt: LearningPhase = {
  practise: single.solver,
  study: ({ store }, { signal }) => learn(store, { signal }),
  advise: (task, { store }) => recallLessons(store, task.input, { statuses: inUse }),
};

export const lessons: Method = {
  name: 'lessons',
  summary: 'Learn from one attempt at each training task, then make one attempt with the lessons that fit.',
  learning: fromOneAttempt,
  solver: single.solver,
};
