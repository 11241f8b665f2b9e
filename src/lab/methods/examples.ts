import { fitted } from '../../lessons/recall/index.js';
import { coached } from '../strategies/coaching/index.js';
import { single } from './baselines.js';
import { fromOneAttempt } from './lessons.js';
import type { Method } from './method.js';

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

export const coachedRetry: Method = {
  name: 'coached-retry',
  summary:
    "After a failure, the reflector's model tells the agent what to do, or does the task if it has tools.",
  solver: (parts) => coached(parts, parts.models('reflector')),
};

export const coaching: Method = {
  name: 'coaching',
  summary: 'As `lessons-and-examples`, but the training tasks get `coached-retry`, so more become examples.',
  learning: {
    ...fromOneAttempt,
    // A failure that has a reference makes an example as it is.
    practise: ({ reference, ...parts }) => (reference ? single : coachedRetry).solver(parts),
    examples: usualExamples,
  },
  solver: single.solver,
};
