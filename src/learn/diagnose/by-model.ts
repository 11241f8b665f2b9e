import type { Executor } from '../../core/executor.js';
import type { ModelContext } from '../model/context.js';
import { type Attempted, attempted, type ModelLedger } from '../model/ledger.js';
import { plansFor, type ReadingPlan } from './reading/plan.js';
import { type ReadCounts, readRuns } from './reading/read.js';

export type ReadUnits = {
  choose(input: null): Promise<Attempted<ReadingPlan[]>>;
  read(plan: ReadingPlan): Promise<Attempted<ReadCounts>>;
};

/** SaMuLe's micro level: a model reads whole runs and says why each failed, and code keeps what its quotes support. */
export async function diagnoseByModel(executor: Executor<ReadUnits>, ledger: ModelLedger): Promise<void> {
  const [plans = []] = ledger.valuesOf(await executor.map('choose', [null]));
  for (const { read, judged } of ledger.valuesOf(await executor.map('read', plans))) {
    ledger.work.read += read;
    ledger.work.judged += judged;
  }
}

export function readUnits(context: ModelContext): ReadUnits {
  return {
    choose: () => attempted(context, plansFor),
    read: (plan) => attempted(context, (inner) => readRuns(plan, inner)),
  };
}
