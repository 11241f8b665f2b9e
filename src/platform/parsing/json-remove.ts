import { type Path, scanJson } from './json-insert.js';

/** A copy without the list items at these paths. What they do not touch is shared, and objects keep their class. */
export function withoutItems<Value>(value: Value, paths: readonly Path[]): Value {
  if (paths.length === 0) return value;
  const below = new Map<Path[number] | undefined, Path[]>();
  for (const [key, ...rest] of paths) {
    const inner = below.get(key) ?? [];
    inner.push(rest);
    below.set(key, inner);
  }
  if (Array.isArray(value))
    return value.flatMap((item, at) => {
      const inner = below.get(at) ?? [];
      return inner.some((rest) => rest.length === 0) ? [] : [withoutItems(item, inner)];
    }) as Value;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  for (const [key, inner] of below) copy[`${key}`] = withoutItems(copy[`${key}`], inner);
  return copy;
}

/** The same on valid JSON text, of which every other byte stays. No path may lie within another. */
export function withoutItemsInText(json: string, paths: readonly Path[]): string {
  if (paths.length === 0) return json;
  const removed = new Set(paths.map((path) => JSON.stringify(path)));
  const depths = new Set(paths.map((path) => path.length));
  /** For each open list, where the mark before its current item stands, and whether an earlier item was kept. */
  const lists: { start: number; hasKept: boolean }[] = [];
  const kept: string[] = [];
  let copied = 0;
  scanJson(json, (mark, at, _, here) => {
    if (mark === '[') lists.push({ start: at, hasKept: false });
    const list = lists.at(-1);
    if (!list || (mark !== ',' && mark !== ']') || typeof here.at(-1) !== 'number') return;
    if (depths.has(here.length) && removed.has(JSON.stringify(here))) {
      // It takes the comma before it, or else the one after it.
      kept.push(json.slice(copied, list.hasKept ? list.start : list.start + 1));
      copied = !list.hasKept && mark === ',' ? at + 1 : at;
    } else list.hasKept = true;
    list.start = at;
    if (mark === ']') lists.pop();
  });
  return kept.join('') + json.slice(copied);
}
