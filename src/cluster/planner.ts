import type { Executor, Units } from '../core/executor.js';
import type { Phase, SharedState } from './shared-state.js';
import { firstStage, type Stage } from './stages.js';

/** Hands over the inputs of the phase with this number. Past the last one, it hands over the outcome and gives null. */
export type Planner = (phase: number) => Promise<Phase | null>;

/** Any worker may be asked for any phase. It catches up on the results that it has not seen, and repeats no unit. */
export function planner(
  phases: (executor: Executor<Units>) => Promise<unknown>,
  shared: SharedState,
): Planner {
  let latest: { at: number; stage: Stage } | undefined;

  async function stageAt(phase: number): Promise<Stage> {
    const known = latest;
    latest = undefined; // A stage can be continued only once, so a second caller meanwhile starts over.
    let { at, stage } = known && known.at <= phase ? known : { at: 0, stage: await firstStage(phases) };
    for (; at < phase; at++) {
      const results = await shared.results(at).all();
      if (!('next' in stage) || stage.inputs.length !== results.length)
        throw new Error(`The results of phase ${at} do not fit the operation.`);
      stage = await stage.next(results);
    }
    latest = { at, stage };
    return stage;
  }

  return async (phase) => {
    const stage = await stageAt(phase);
    if ('result' in stage) return shared.outcome.put(stage).then(() => null);
    const planned = { unit: stage.unit, size: stage.inputs.length };
    await shared.inputs(phase).put(stage.inputs);
    await shared.phases.put([planned], phase);
    return planned;
  };
}
