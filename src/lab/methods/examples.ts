import { fitted } from '../../lessons/recall/index.js';
import { carryOrder, coach } from '../strategies/coach.js';
import { repeating } from '../strategies/repeating.js';
import { retry, single } from './baselines.js';
import { fromOneAttempt } from './lessons.js';
import type { LearningPhase, Method } from './method.js';

const usualExamples = 3;

/** StreamBench's Self-StreamICL (Wu et al., 2024), with the stream stopped before the test tasks. */
export const examples: Method = {
  name: 'examples',
  summary: 'Make one attempt at each training task, then one with three similar tasks that went right.',
  learning: {
    practise: single.solver,
    learn: async () => {},
    advise: async () => fitted(0, []),
    examples: usualExamples,
  },
  solver: single.solver,
};

/** A failure that has a reference makes an example as it is, so only the others are tried again. */
const retrying = (solver: Method['solver']): LearningPhase => ({
  ...fromOneAttempt,
  practise: ({ reference, ...parts }) => (reference ? single.solver : solver)(parts),
  examples: usualExamples,
});

export const practice: Method = {
  name: 'practice',
  summary: 'Retry the training tasks that fail, then show lessons and similar tasks that went right.',
  learning: retrying(retry.solver),
  solver: single.solver,
};

export const coaching: Method = {
  name: 'coaching',
  summary: "The same as `practice`, with the reflector's model telling the agent how to retry.",
  learning: retrying((parts) =>
    repeating(parts, { carry: carryOrder, reflector: coach(parts.models('reflector')) }),
  ),
  solver: single.solver,
};
