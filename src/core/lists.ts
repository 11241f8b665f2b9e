export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** The first item with each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => {
    const key = keyOf(item);
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  });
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

/** Adds the item to the key's list, and starts that list if there is none. */
export function appendTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Adds the item to the key's set, and starts that set if there is none. */
export function addTo<Key, Item>(sets: Map<Key, Set<Item>>, key: Key, item: Item): void {
  const set = sets.get(key);
  if (set) set.add(item);
  else sets.set(key, new Set([item]));
}
