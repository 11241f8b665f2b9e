import { fitted } from '../../lessons/recall/index.js';
import { coached } from '../strategies/coaching/index.js';
import { single } from './baselines.js';
import { fromOneAttempt } from './lessons.js';
import type { Advised, Method } from './method.js';

const usualExamples = 3;

const examplesAlone = {
  learn: async (): Promise<void> => {},
  advise: async (): Promise<Advised> => fitted(0, []),
  examples: usualExamples,
};

/** StreamBench's Self-StreamICL (Wu et al., 2024), with the stream stopped before the test tasks. */
export const examples: Method = {
  name: 'examples',
  summary:
    'Make one attempt at each training task, then one attempt with three similar solved tasks as examples.',
  learning: { ...examplesAlone, practise: single.solver },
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

/** It writes no lessons, since they draw a small model away from an example that already shows the way. */
export const coaching: Method = {
  name: 'coaching',
  summary: 'As `examples`, but the training tasks get `coached-retry`, so more become examples.',
  learning: {
    ...examplesAlone,
    // A failure that has a reference makes an example as it is.
    practise: ({ reference, ...parts }) => (reference ? single : coachedRetry).solver(parts),
  },
  solver: single.solver,
};
