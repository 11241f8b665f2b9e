import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Store } from '../../src/core/store.js';
import type { Diagnosis, Fault } from '../../src/core/taxonomy.js';
import type { Trace } from '../../src/core/trial.js';
import { diagnose } from '../../src/learn/index.js';
import type { LearnReport } from '../../src/learn/report/fields.js';
import { storeOf } from '../stores.js';
import type { RunSet } from './sets.js';

/** What a model said of a set, once code had verified it. */
export interface KeptReadings extends Partial<Pick<LearnReport, 'spent' | 'types' | 'lessons'>> {
  /** In the set's order. `passed` is the model's verdict on a run that had none. */
  runs: { diagnosis?: Diagnosis; passed?: boolean | null }[];
}

export const readingsOf = ({ name }: RunSet, folder: string): KeptReadings =>
  JSON.parse(gunzipSync(readFileSync(`${folder}/${name}/readings.json.gz`)).toString());

/** The runs as an owner has them: no reference, no label, no grader's comment, and at most pass or fail. */
export function storeFor(
  { outcomes }: RunSet,
  traces: readonly Trace[],
): Promise<{ store: Store; ids: string[] }> {
  return storeOf(
    traces.map(({ source, trajectory, verdict }) => ({
      source,
      trajectory,
      verdict: outcomes && verdict ? { passed: verdict.passed, judge: 'tool' } : undefined,
    })),
  );
}

/** Each run's decisive fault with no model, from what an owner has. One with no type is a guess. */
export async function byCode(set: RunSet, traces: readonly Trace[]): Promise<(Fault | undefined)[]> {
  const { store, ids } = await storeFor(set, traces);
  await diagnose(store);
  const diagnoses = await store.taxonomy.diagnoses();
  await store.close();
  return ids.map((id) => diagnoses.find(({ trajectory }) => trajectory === id)?.faults[0]);
}

export type Claimant = 'model' | 'code' | 'trivial';

/** For each claim about a failed run, by the run's place in its set: whether the reference bears it out. */
export type Agreement = { run: number; by: Claimant; agrees: boolean }[];
