import type { LiveProof, Sides } from '../../core/proof.js';
import { level } from '../../platform/statistics/betting.js';
import { fisher } from '../../platform/statistics/fisher.js';
import { SequentialTest } from './sequential-test.js';

/** One conversation, as one question sees it. */
export interface Unit {
  /** Absent where it got some of a set's lessons and not others. */
  side?: keyof Sides;
  /** That it had of falling on each side. */
  chances: Sides;
  passed: boolean | null;
}

/** Sums of weights, which make conversations from under different holdouts comparable. */
interface Weights {
  passed: number;
  judged: number;
  missing: number;
}

const both = <Value>(make: (side: keyof Sides) => Value): Sides<Value> => ({
  with: make('with'),
  without: make('without'),
});

/** Takes conversations in the order in which their outcomes arrived, so a late one only ever comes last. */
export class LiveExperiment {
  readonly test = new SequentialTest();
  readonly #counts = both((): Weights => ({ passed: 0, judged: 0, missing: 0 }));
  readonly #weights = both((): Weights => ({ passed: 0, judged: 0, missing: 0 }));

  add({ side, chances, passed }: Unit): void {
    if (passed !== null) {
      // Taking away the rate so far changes no mean, and removes most of the noise.
      const { with: one, without: other } = this.#counts;
      const usual = (one.passed + other.passed + 2) / (one.judged + other.judged + 4);
      const scale = side === 'with' ? 1 / chances.with : side ? -1 / chances.without : 0;
      this.test.add({
        value: (Number(passed) - usual) * scale,
        low: -Math.max(usual / chances.with, (1 - usual) / chances.without),
        high: Math.max((1 - usual) / chances.with, usual / chances.without),
      });
    }
    if (!side) return;
    const weight = 1 - chances[side] / (chances.with + chances.without);
    for (const [sums, amount] of [
      [this.#counts[side], 1],
      [this.#weights[side], weight],
    ] as const) {
      sums[passed === null ? 'missing' : 'judged'] += amount;
      if (passed) sums.passed += amount;
    }
  }

  get difference(): number {
    const { with: one, without: other } = this.#weights;
    return one.judged > 0 && other.judged > 0 ? one.passed / one.judged - other.passed / other.judged : 0;
  }

  counts(): Pick<LiveProof, 'passed' | 'outcomes' | 'missing' | 'ifMissing' | 'bias'> {
    const count = (key: keyof Weights): Sides => both((side) => this.#counts[side][key]);
    const outcomes = count('judged');
    const missing = count('missing');
    const rate = (side: keyof Sides, ifMissing: 0 | 1): number => {
      const sums = this.#weights[side];
      return (sums.passed + ifMissing * sums.missing) / (sums.judged + sums.missing || 1);
    };
    const ifMissing = {
      low: rate('with', 0) - rate('without', 1),
      high: rate('with', 1) - rate('without', 0),
    };
    const lost = both((side) => ({ hits: missing[side], total: missing[side] + outcomes[side] }));
    const couldTurn = ifMissing.low < ifMissing.high && ifMissing.low <= 0 && ifMissing.high >= 0;
    const bias = !couldTurn ? 'none' : fisher(lost.with, lost.without) < level ? 'likely' : 'possible';
    return { passed: count('passed'), outcomes, missing, ifMissing, bias };
  }
}
