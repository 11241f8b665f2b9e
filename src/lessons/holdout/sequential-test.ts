import type { Decision, Lift } from '../../core/proof.js';
import { Bet, bettingInterval, level, type Reading } from '../../platform/statistics/betting.js';
import { holm } from '../../platform/statistics/holm.js';

/** A difference within this of zero is not worth more runs. */
const negligible = 0.05;
/** An estimate of the runs needed is not given past this many times those made. */
const mostTimes = 1000;

/** The one test behind replay, tasks and live traffic. Readings come in an order that their values did not choose. */
export class SequentialTest {
  readonly #readings: Reading[] = [];
  readonly #helps = new Bet('above');
  readonly #harms = new Bet('below');
  readonly #small = [new Bet('above', -negligible), new Bet('below', negligible)];

  add(reading: Reading): void {
    this.#readings.push(reading);
    for (const bet of [this.#helps, this.#harms, ...this.#small]) bet.add(reading);
  }

  /** For "it helps", before any correction for other lessons. */
  get p(): number {
    return this.#helps.p();
  }

  /** All but "helps", which depends on the other lessons too. */
  standing(times = 1): Exclude<Decision, 'helps'> {
    if (this.#harms.p(times) <= level) return 'harms';
    return this.#small.every((bet) => bet.p(times) <= level) ? 'no-effect' : 'open';
  }

  lift(difference: number): Lift {
    const { low, high } = bettingInterval(this.#readings);
    return { difference, low: Math.min(low, difference), high: Math.max(high, difference) };
  }

  /** How many more readings like those so far would settle it, among so many lessons. Null where that cannot be told. */
  stillNeeded(lessons: number): number | null {
    for (let times = 1.05; times < mostTimes && this.#readings.length > 0; times *= 1.05) {
      if (this.#helps.p(times) * lessons <= level || this.standing(times) !== 'open')
        return Math.ceil(this.#readings.length * (times - 1));
    }
    return null;
  }
}

/** Which lessons are shown to help. The chance that even one of them does not is at most `level`. */
export const promotable = (pValues: readonly number[]): boolean[] => holm(pValues).map((p) => p <= level);
