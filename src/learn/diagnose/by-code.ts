import type { Executor } from '../../core/executor.js';
import type { Store } from '../../core/store.js';
import type { Batch, Examiner } from '../examine/examiner.js';
import type { Examination } from '../examine/phase.js';
import { diagnoseTask, mergeTallies, type Tally, type TypeTally } from './tally.js';
import { type Weights, weightsOf } from './weighing.js';

export type DiagnoseUnits = {
  diagnose(batch: Batch & { weights: Weights }): Promise<Tally>;
};

const runsAtOnce = 200;

/** Decides which findings are faults, and stores each run's. The most often decisive types come first. */
export async function diagnoseByCode(
  executor: Executor<DiagnoseUnits>,
  { survey, batches, signals }: Examination,
): Promise<Tally> {
  const weights = weightsOf(signals, survey.outcomes);
  const inputs = batches.map((batch) => ({ ...batch, weights }));
  const tally = mergeTallies(await executor.map('diagnose', inputs));
  return { ...tally, types: tally.types.toSorted(byWeight) };
}

function byWeight(a: TypeTally, b: TypeTally): number {
  const keys = ['decisive', 'count', 'suspected', 'tasks'] as const;
  const key = keys.find((one) => a[one] !== b[one]);
  return key ? b[key] - a[key] : b.sightings.length - a.sightings.length || (a.type.id < b.type.id ? -1 : 1);
}

export function diagnoseUnits(store: Store, examiner: Examiner): DiagnoseUnits {
  return {
    async diagnose({ weights, ...batch }) {
      let tally = mergeTallies([]);
      let tasks: ReturnType<typeof diagnoseTask>[] = [];
      let waiting = 0;
      async function save(): Promise<void> {
        await store.taxonomy.saveDiagnoses(tasks.flatMap(({ diagnoses }) => diagnoses));
        tally = mergeTallies([tally, ...tasks]);
        tasks = [];
        waiting = 0;
      }
      for await (const trials of examiner.recall(batch)) {
        tasks.push(diagnoseTask(trials, weights));
        waiting += trials.length;
        if (waiting >= runsAtOnce) await save();
      }
      if (waiting > 0) await save();
      return tally;
    },
  };
}
