export interface Proportion {
  hits: number;
  total: number;
}

/** Fisher's exact test that two rates are equal: twice the smaller tail. The counts are whole numbers. */
export function fisher(a: Proportion, b: Proportion): number {
  const hits = a.hits + b.hits;
  const least = Math.max(0, hits - b.total);
  const most = Math.min(hits, a.total);
  const mode = Math.floor(((hits + 1) * (a.total + 1)) / (a.total + b.total + 2));
  // The chance of k + 1 hits in `a` over that of k. Going out from the mode, no weight can overflow.
  const ratio = (k: number): number => ((a.total - k) * (hits - k)) / ((k + 1) * (b.total - hits + k + 1));
  const sums = { all: 0, below: 0, above: 0 };
  const add = (k: number, weight: number): void => {
    sums.all += weight;
    if (k <= a.hits) sums.below += weight;
    if (k >= a.hits) sums.above += weight;
  };
  for (let k = mode, weight = 1; k <= most && weight > 0; k++) {
    add(k, weight);
    weight *= ratio(k);
  }
  for (let k = mode - 1, weight = 1; k >= least && weight > 0; k--) {
    weight /= ratio(k);
    add(k, weight);
  }
  return Math.min(1, (2 * Math.min(sums.below, sums.above)) / sums.all);
}
