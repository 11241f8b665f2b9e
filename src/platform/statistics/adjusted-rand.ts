const pairsIn = (size: number): number => (size * (size - 1)) / 2;

/** How many pairs of items share a key. */
function pairsTogether(keys: readonly string[]): number {
  const sizes = new Map<string, number>();
  for (const key of keys) sizes.set(key, (sizes.get(key) ?? 0) + 1);
  return [...sizes.values()].reduce((sum, size) => sum + pairsIn(size), 0);
}

/**
 * Hubert and Arabie's index of how well two groupings of the same items agree, whatever the groups
 * are called: 1 for the same grouping, and 0 on average for unrelated ones. Each item is its two labels.
 */
export function adjustedRand(items: readonly (readonly [string, string])[]): number {
  const first = pairsTogether(items.map(([label]) => label));
  const second = pairsTogether(items.map(([, label]) => label));
  const both = pairsTogether(items.map((labels) => JSON.stringify(labels)));
  if (both === first && both === second) return 1;
  const byChance = (first * second) / pairsIn(items.length);
  return (both - byChance) / ((first + second) / 2 - byChance);
}
