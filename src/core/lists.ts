export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** The first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

/** The first of the items that score highest. */
export function best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let top: { item: T; score: number } | undefined;
  for (const item of items) {
    const scored = { item, score: score(item) };
    if (!top || scored.score > top.score) top = scored;
  }
  return top?.item;
}
