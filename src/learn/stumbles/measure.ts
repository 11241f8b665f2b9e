import type { LessonCheck } from '../../core/lesson.js';
import type { Store, StoredTrace } from '../../core/store.js';
import { backtest, type RunCounts } from '../checks/backtest/index.js';
import { mistakeIn } from '../checks/compile.js';
import type { ToolGuide } from '../examine/tool-guide.js';
import { isKnownError } from './after-error.js';
import type { Proposal } from './proposals.js';
import { type Stumble, stumblesIn } from './stumbles-in.js';
import { addWaste, noWaste, type Waste, wasteOf } from './tally.js';

export interface Measured extends Proposal, Waste {
  /** The first of its checks that passed the back-test. */
  check?: LessonCheck;
}

interface Trial {
  id: string;
  proposal: Proposal;
  check: LessonCheck;
  /** Its stops at the proposal's own stumbles, and at steps that worked. */
  caught: number;
  interrupted: number;
}

/** A check may interrupt this share of the calls that it judges, and this share of its stops may be such. */
const mostInterrupted = { ofCalls: 0.005, ofStops: 0.2 };

const isOwn = ({ kind, says }: Proposal, stumble: Stumble): boolean =>
  stumble.kind === kind && (says === undefined || isKnownError({ says }, undefined, stumble.error));

/** Counts each proposal's stumbles in all the runs, and back-tests its checks. A call's own result says whether a stop was right, so no verdict is needed. */
export async function measured(
  store: Store,
  proposals: readonly Proposal[],
  guide: ToolGuide,
): Promise<Measured[]> {
  const trials: Trial[] = proposals
    .flatMap((proposal) => proposal.checks.map((check) => ({ proposal, check, caught: 0, interrupted: 0 })))
    .filter(({ check }) => !mistakeIn(check))
    .map((trial, at) => ({ ...trial, id: `${at}` }));
  const wastes = proposals.map(() => noWaste);
  let stumbles: readonly Stumble[] = [];
  let failedSteps = new Set<number>();
  async function* read(): AsyncIterable<StoredTrace> {
    for await (const trace of store.traces.read()) {
      const run = stumblesIn(trace, guide);
      stumbles = run.stumbles;
      failedSteps = new Set(
        [...stumbles, ...run.attempts.filter(({ error }) => error)].map(({ step }) => step),
      );
      for (const [at, proposal] of proposals.entries())
        wastes[at] = addWaste(
          wastes[at] as Waste,
          wasteOf(
            stumbles.filter((one) => isOwn(proposal, one)),
            trace,
          ),
        );
      yield trace;
    }
  }
  function onRun(id: string, _trace: StoredTrace, { stoppedSteps }: RunCounts): void {
    const trial = trials[Number(id)] as Trial;
    const own = new Set(stumbles.filter((one) => isOwn(trial.proposal, one)).map(({ step }) => step));
    trial.caught += stoppedSteps.filter((step) => own.has(step)).length;
    trial.interrupted += stoppedSteps.filter((step) => !failedSteps.has(step)).length;
  }
  const tests = await backtest({ traces: { read } }, trials, { examples: 0, onRun });
  const passed = trials.filter(({ caught, interrupted }, at) => {
    const { isWithinLimit = false, calls = 0 } = tests[at] ?? {};
    const most = Math.min(mostInterrupted.ofCalls * calls, mostInterrupted.ofStops * (caught + interrupted));
    return isWithinLimit && caught >= 2 && interrupted <= most;
  });
  return proposals.map(({ needsCheck, ...proposal }, at) => {
    const check = passed.find((trial) => trial.proposal.id === proposal.id)?.check;
    return {
      ...proposal,
      ...(wastes[at] as Waste),
      check,
      draft: needsCheck && !check ? undefined : proposal.draft,
    };
  });
}
