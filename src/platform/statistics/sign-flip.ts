/**
 * The exact two-sided p-value of a paired permutation test: how often the sum would be this far from
 * zero if each difference were as likely to have the other sign. Give one whole number for each task,
 * such as passes gained over its repeats. On differences of -1, 0 and 1 it is McNemar's exact test.
 */
export function signFlipTest(differences: readonly number[]): number {
  if (!differences.every(Number.isInteger)) throw new RangeError('The differences must be whole numbers.');
  const counts = new Map<number, number>();
  let gains = 0;
  let losses = 0;
  for (const difference of differences) {
    if (difference > 0) gains += difference;
    else losses -= difference;
    if (difference !== 0) counts.set(Math.abs(difference), (counts.get(Math.abs(difference)) ?? 0) + 1);
  }

  // The chance of each total of gains, up to the smaller side's. The other tail mirrors it.
  let chances = new Float64Array(Math.min(gains, losses) + 1).fill(1, 0, 1);
  for (const [size, count] of counts) {
    const heads = coinTosses(count);
    const next = new Float64Array(chances.length);
    for (const [total, chance] of chances.entries()) {
      for (let won = 0; chance > 0 && won <= count && total + won * size < next.length; won++) {
        next[total + won * size] = (next[total + won * size] ?? 0) + chance * (heads[won] ?? 0);
      }
    }
    chances = next;
  }
  return gains === losses ? 1 : Math.min(1, 2 * chances.reduce((sum, chance) => sum + chance, 0));
}

/** The chance of each number of heads. Logarithms keep it from vanishing past a thousand tosses. */
function coinTosses(count: number): number[] {
  let logChance = -count * Math.LN2;
  return Array.from({ length: count + 1 }, (_, heads) => {
    if (heads > 0) logChance += Math.log((count - heads + 1) / heads);
    return Math.exp(logChance);
  });
}
