import type { Interval } from './wilson.js';

/** A noisy reading of a difference from -1 to 1. Its bounds were fixed before it was seen, and enclose -1 to 1. */
export interface Reading {
  value: number;
  low: number;
  high: number;
}

/** The chance of being wrong in one direction. */
export const level = 0.05;

/** Small shares find a small difference in the end, and large ones find a large difference soon. */
const stakes = [0.05, 0.15, 0.3, 0.45, 0.6, 0.8, 0.95];

/**
 * A bet that the true difference lies beyond a mark (Waudby-Smith and Ramdas, 2024). The money is split
 * evenly, and each part stakes a fixed share on every reading. If the difference is not beyond the mark,
 * the chance that the money ever grows k-fold is at most 1/k (Ville), so one may look at any time.
 */
export class Bet {
  readonly #side: 1 | -1;
  readonly #mark: number;
  readonly #logs = stakes.map(() => 0);

  constructor(side: 'above' | 'below', mark = 0) {
    this.#side = side === 'above' ? 1 : -1;
    this.#mark = mark;
  }

  add({ value, low, high }: Reading): this {
    const worst = this.#side > 0 ? low : high;
    const gain = (value - this.#mark) / (this.#mark - worst);
    if (gain === 0) return this;
    for (const [at, stake] of stakes.entries()) (this.#logs[at] as number) += Math.log1p(stake * gain);
    return this;
  }

  /** A p-value that holds however often it is read. With `times`, what it would be after so many times the same readings. */
  p(times = 1): number {
    let money = 0;
    for (const log of this.#logs) money += Math.exp(log * times);
    return Math.min(1, stakes.length / money);
  }
}

/** The differences that no bet has ruled out. Each end is wrong at most `level` of the time, over all looks together. */
export function bettingInterval(readings: readonly Reading[]): Interval {
  function end(side: 'above' | 'below'): number {
    let [outside, inside] = side === 'above' ? [-1, 1] : [1, -1];
    for (let halvings = 0; halvings < 14; halvings++) {
      const mark = (outside + inside) / 2;
      const bet = readings.reduce((sum, reading) => sum.add(reading), new Bet(side, mark));
      if (bet.p() <= level) outside = mark;
      else inside = mark;
    }
    return outside;
  }
  return { low: end('above'), high: end('below') };
}
