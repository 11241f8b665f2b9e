/** Works a result out once for each object, which must not change afterwards. Detectors ask the same of every call in a run. */
export function oncePer<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key) as Value;
  };
}

/** Each group keeps the items' order. */
export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const byName = oncePer((items: readonly { name: string }[]) => groupedBy(items, ({ name }) => name));

/** The calls or the tools with this name, in their order. */
export function named<Item extends { name: string }>(
  items: readonly Item[] | undefined,
  name: string,
): readonly Item[] {
  return ((items && byName(items).get(name)) ?? []) as Item[];
}

/** How many items open the list that pass the test. None that passes may follow one that fails. */
export function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
