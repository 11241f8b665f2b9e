import { carryNothing, carryWarmth } from './carry.js';
import { defaultTrials, type RetryOptions, repeating, type Solver } from './repeating.js';

/** Tries again and learns nothing: the baseline that every method has to beat. */
export function retry(options: RetryOptions): Solver {
  return repeating(options, { carry: carryNothing });
}

/** Like `retry`, with the temperature rising to 0.5 by the last trial. */
export function warming(options: RetryOptions): Solver {
  return repeating(options, { carry: carryWarmth(options.maxTrials ?? defaultTrials) });
}
