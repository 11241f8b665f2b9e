import type { Executor, Units } from '../core/executor.js';
import type { Desk, Phase } from './desk.js';
import { type Step, stepwise } from './stepwise.js';

/** Hands over the inputs of the phase with this number. Past the last one, it hands over the outcome and gives null. */
export type Planner = (phase: number) => Promise<Phase | null>;

/** Any worker may be asked for any phase. It catches up on the results that it has not seen, and repeats no unit. */
export function planner(phases: (executor: Executor<Units>) => Promise<unknown>, desk: Desk): Planner {
  let latest: { at: number; step: Step } | undefined;

  async function stepAt(phase: number): Promise<Step> {
    const known = latest;
    latest = undefined; // A step can be continued only once, so a second caller meanwhile starts over.
    let { at, step } = known && known.at <= phase ? known : { at: 0, step: await stepwise(phases) };
    for (; at < phase; at++) {
      const results = await desk.results(at).all();
      if (!('next' in step) || step.inputs.length !== results.length)
        throw new Error(`The results of phase ${at} do not fit the operation.`);
      step = await step.next(results);
    }
    latest = { at, step };
    return step;
  }

  return async (phase) => {
    const step = await stepAt(phase);
    if ('result' in step) return desk.outcome.put(step).then(() => null);
    const planned = { unit: step.unit, size: step.inputs.length };
    await desk.inputs(phase).put(step.inputs);
    await desk.phases.put([planned], phase);
    return planned;
  };
}
