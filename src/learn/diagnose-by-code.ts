import { UsageError } from '../core/errors.js';
import type { Executor } from '../core/executor.js';
import { mergeTallies, type Tally, type TypeTally } from './diagnose/tally.js';
import { mergeSignals, type Signal, weightsOf } from './diagnose/weighing.js';
import type { Survey } from './examine/survey.js';
import type { Effects, ToolGuide } from './examine/tool-guide.js';
import type { LearningUnits } from './units.js';

/** The sums of a diagnosis by code. Each trajectory's own is in the store. */
export interface Diagnosed {
  survey: Survey;
  signals: readonly Signal[];
  /** Its types come with the most often decisive first. */
  tally: Tally;
}

/** The operation itself: survey, weigh, diagnose, name. */
export async function diagnosing(
  executor: Executor<LearningUnits>,
  effects: Effects = {},
): Promise<Diagnosed> {
  const [survey] = await executor.map('survey', [{ effects }]);
  if (!survey) throw new Error('The executor gave no result for the survey.');
  const { guide, outcomes } = survey;
  checkEffects(effects, guide);

  const batches = survey.stretches.map((stretch) => ({ stretch, guide }));
  const signals = mergeSignals((await executor.map('weigh', batches)).flat());
  const weights = weightsOf(signals, outcomes);
  const tally = mergeTallies(
    await executor.map(
      'diagnose',
      batches.map((batch) => ({ ...batch, weights })),
    ),
  );
  const [named = []] = await executor.map('name', [tally.types]);
  const types = tally.types.map((counts, at) => ({ ...counts, type: named[at] ?? counts.type }));
  return { survey, signals, tally: { ...tally, types: types.toSorted(byWeight) } };
}

function byWeight(a: TypeTally, b: TypeTally): number {
  const keys = ['decisive', 'count', 'suspected', 'tasks'] as const;
  const key = keys.find((one) => a[one] !== b[one]);
  return key ? b[key] - a[key] : b.sightings.length - a.sightings.length || (a.type.id < b.type.id ? -1 : 1);
}

function checkEffects(effects: Effects, guide: ToolGuide): void {
  const names = guide.map(({ name }) => name);
  const unknown = Object.keys(effects).find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `No trace has a tool named "${unknown}". The tools are: ${names.join(', ') || 'none'}.`,
  );
}
