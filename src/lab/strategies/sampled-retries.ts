import { toContext } from '../../core/context.js';
import type { Reflector } from '../../core/roles.js';
import { within } from '../../core/scope.js';
import { carryReflections } from './carry.js';
import { type RetryOptions, repeating, type Solver, trialsOf } from './repeating.js';

/**
 * Retroformer's data gathering (Yao et al., 2023): each later trial retries the first with one reflection of
 * its own, and none sees another. A reflection that comes up again is not tried again.
 */
export function sampledRetries(options: RetryOptions & { reflector: Reflector }): Solver {
  const { reflector } = options;
  const maxTrials = trialsOf(options);
  const once = repeating({ ...options, maxTrials: 1 }, { carry: carryReflections(1) });
  return async (task, given) => {
    const context = toContext({ ...given, reflections: [], lasting: given?.lasting ?? new Set() });
    const first = await once(task, context);
    const trials = [...first.trials];
    let last = first;
    for (let sample = 1; first.verdict.passed === false && sample < maxTrials; sample++) {
      const place = within(context, `sample:${sample}`);
      const reflection = await reflector(first.trials, within(place, 'reflect'));
      if (!reflection || trials.some(({ retried }) => retried?.reflection?.text === reflection.text))
        continue;
      context.emit({ type: 'reflection_written', task, reflection });
      last = await once(task, { ...place, reflections: [reflection] });
      const retried = first.trials[0] && { trajectory: first.trials[0].trajectory, reflection };
      // The trials stay the same objects, since events have named them.
      trials.push(...last.trials.map((trial) => Object.assign(trial, { retried })));
    }
    return { ...last, trials };
  };
}
