import { inUse } from '../../core/lesson.js';
import { learn } from '../../learn/index.js';
import { fitted, recallLessons } from '../../lessons/recall/index.js';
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

const usualExamples = 3;

/** StreamBench's Self-StreamICL (Wu et al., 2024), with the stream stopped before the test tasks. */
export const examples: Method = {
  name: 'examples',
  summary:
    'Make one attempt at each training task, then one attempt with three similar solved tasks as examples.',
  learning: {
    practise: single.solver,
    learn: async () => {},
    advise: async () => fitted(0, []),
    examples: usualExamples,
  },
  solver: single.solver,
};

export const lessonsAndExamples: Method = {
  name: 'lessons-and-examples',
  summary: 'Learn as `lessons` does, and show three similar solved tasks as well.',
  learning: { ...fromOneAttempt, examples: usualExamples },
  solver: single.solver,
};
