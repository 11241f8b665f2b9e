/** Holm's adjusted p-values, in the order given. Acting on those below a level errs at most that often in all. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, [at, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    adjusted[at] = highest;
  }
  return adjusted;
}
