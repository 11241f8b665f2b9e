import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Store } from '../../src/core/store.js';
import type { Diagnosis } from '../../src/core/taxonomy.js';
import type { Trace } from '../../src/core/trial.js';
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
