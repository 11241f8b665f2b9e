import type { Ending } from '../../../core/trial.js';
import { type Detector, findingType } from '../detector.js';
import { lastStep } from '../run.js';

const endings: Record<Exclude<Ending, 'finished'>, [name: string, definition: string]> = {
  'step-limit': ['Ran out of steps', 'The run reached its step limit before it finished.'],
  stuck: ['Stopped as stuck', 'The run was stopped because it made no progress.'],
  'cut-off': ['Reply cut off', 'A reply reached its length limit.'],
  refused: ['The model refused', 'The model or its provider declined to answer.'],
  crashed: ['The agent crashed', 'The agent threw an error before it finished.'],
};

/** A run that did not end of its own accord. */
export const earlyStop: Detector = function* (run) {
  if (!run.ending || run.ending === 'finished') return;
  const [name, definition] = endings[run.ending];
  yield {
    type: findingType({
      kind: run.ending,
      name,
      definition,
      blame: run.ending === 'refused' ? 'provider' : undefined,
    }),
    // The last words of a crash may be a provider's error, which then comes first.
    step: run.ending === 'crashed' ? (run.steps.at(-1)?.index ?? 0) : lastStep(run),
    reason: definition,
  };
};
