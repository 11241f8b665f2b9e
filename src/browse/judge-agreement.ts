import type { Store } from '../core/store.js';
import type { Judge } from '../core/trial.js';
import { type Crossing, kappa } from '../platform/statistics/kappa.js';
import { type Interval, wilson } from '../platform/statistics/wilson.js';

export interface JudgeAgreement {
  model: string;
  /** Runs that both passed or failed. */
  runs: number;
  agreed: number;
  /** The 95% interval of `agreed / runs`. */
  interval: Interval;
  kappa: number | null;
  /** The model passed a run that the other judge failed; it failed one that the other passed. */
  missedFailures: number;
  falseAlarms: number;
}

/** For each model that has judged runs, how its latest verdicts agree with those of people, or of another kind of judge. */
export async function judgeAgreement(
  store: Pick<Store, 'traces'>,
  against: Judge = 'person',
): Promise<JudgeAgreement[]> {
  const crossings = new Map<string, Crossing>();
  for await (const { verdicts } of store.traces.heads()) {
    const truth = verdicts.findLast(({ judge }) => judge === against)?.passed;
    const opinions = new Map(
      verdicts.filter(({ judge }) => judge === 'model').map(({ by = 'the model', passed }) => [by, passed]),
    );
    for (const [model, passed] of opinions) {
      if (truth == null || passed === null) continue;
      const crossing = crossings.get(model) ?? { both: 0, onlyFirst: 0, onlySecond: 0, neither: 0 };
      crossings.set(model, crossing);
      if (passed) crossing[truth ? 'both' : 'onlyFirst']++;
      else crossing[truth ? 'onlySecond' : 'neither']++;
    }
  }
  return [...crossings].map(([model, crossing]) => {
    const { both, neither, onlyFirst: missedFailures, onlySecond: falseAlarms } = crossing;
    const agreed = both + neither;
    const runs = agreed + missedFailures + falseAlarms;
    return {
      model,
      runs,
      agreed,
      interval: wilson(agreed, runs),
      kappa: kappa(crossing),
      missedFailures,
      falseAlarms,
    };
  });
}
