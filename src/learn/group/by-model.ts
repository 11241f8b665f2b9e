import type { Executor } from '../../core/executor.js';
import type { ModelContext } from '../model/context.js';
import { type Attempted, attempted, type ModelLedger } from '../model/ledger.js';
import { type Grouping, groupCauses } from './ask.js';
import { ungroupedIn } from './causes.js';
import { recordGrouping } from './record.js';

export type CauseUnits = {
  /** Rounds of lists of run ids. The lists of one round are grouped side by side. */
  ungrouped(input: null): Promise<string[][][]>;
  group(ids: string[]): Promise<Attempted<Grouping>>;
  record(grouping: Grouping): Promise<void>;
};

/** SaMuLe's meso level: a model sorts the new causes into the taxonomy, and adds the types that it lacks. */
export async function groupByModel(executor: Executor<CauseUnits>, ledger: ModelLedger): Promise<void> {
  const [rounds = []] = await executor.map('ungrouped', [null]);
  for (const round of rounds) {
    const groupings = ledger.valuesOf(await executor.map('group', round));
    // Recording some would change the taxonomy, and so the requests that are still out.
    if (!ledger.canGoOn) return;
    for (const grouping of groupings) await executor.map('record', [grouping]);
  }
}

export function causeUnits(context: ModelContext): CauseUnits {
  return {
    ungrouped: () => ungroupedIn(context),
    group: (ids) => attempted(context, (inner) => groupCauses(ids, inner)),
    record: (grouping) => recordGrouping(grouping, context),
  };
}
