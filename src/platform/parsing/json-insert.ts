export type Path = readonly (string | number)[];

/** Text to put around the string that stands at a path, or values to follow the item of a list there. */
export type Insert = { path: Path; before: string; after: string } | { path: Path; next: readonly object[] };

/** A copy with the inserts made. What they do not touch is shared. Paths are those of the value as it is given. */
export function withInserts<Value>(value: Value, inserts: readonly Insert[]): Value {
  const put = (part: unknown, [key, ...rest]: Path, insert: Insert): unknown => {
    if (key === undefined) return 'before' in insert ? insert.before + part + insert.after : part;
    if ('next' in insert && rest.length === 0)
      return (part as unknown[]).toSpliced(Number(key) + 1, 0, ...insert.next);
    const inner = put((part as Record<string, unknown>)[key], rest, insert);
    return Array.isArray(part) ? part.with(key as number, inner) : { ...(part as object), [key]: inner };
  };
  // A new item moves those behind it, so the last goes in first.
  const items = inserts
    .filter((one) => 'next' in one)
    .sort((a, b) => Number(b.path.at(-1)) - Number(a.path.at(-1)));
  return [...inserts.filter((one) => 'before' in one), ...items].reduce(
    (whole, insert) => put(whole, insert.path, insert) as Value,
    value,
  );
}

/** The same on valid JSON text, of which every other byte stays: parsing would round a long number, or reorder keys. */
export function withInsertsInText(json: string, inserts: readonly Insert[]): string {
  if (inserts.length === 0) return json;
  const texts = inserts.filter((one) => 'before' in one);
  const items = inserts.filter((one) => 'next' in one);
  const spans = new Map<Insert, [start: number, end: number]>();
  scanJson(json, (mark, at, end, here) => {
    if (mark === ',' || mark === ']')
      for (const insert of items) if (isSame(insert.path, here)) spans.set(insert, [at, at]);
    if (mark === '"')
      for (const insert of texts) if (isSame(insert.path, here)) spans.set(insert, [at + 1, end - 1]);
  });
  return [...spans]
    .flatMap(([insert, span]) => written(insert).map((text, side) => ({ text, at: span[side] as number })))
    .sort((a, b) => a.at - b.at)
    .reduceRight((whole, { text, at }) => whole.slice(0, at) + text + whole.slice(at), json);
}

type Visit = (mark: string, at: number, end: number, here: readonly unknown[]) => void;

/** Visits each bracket, comma and string that is no key, with the path that holds just before it. */
export function scanJson(json: string, visit: Visit): void {
  const here: (string | number | undefined)[] = [];
  const marks = /["{}[\],]/g;
  for (let found = marks.exec(json); found; found = marks.exec(json)) {
    const mark = found[0];
    const at = found.index;
    const last = here.length - 1;
    if (mark === '"') marks.lastIndex = stringEnd(json, at);
    const isKey = mark === '"' && last >= 0 && here[last] === undefined;
    if (isKey) here[last] = keyIn(json.slice(at, marks.lastIndex));
    else visit(mark, at, marks.lastIndex, here);
    if (mark === '{' || mark === '[') here.push(mark === '[' ? 0 : undefined);
    else if (mark === '}' || mark === ']') here.pop();
    else if (mark === ',') here[last] = typeof here[last] === 'number' ? here[last] + 1 : undefined;
  }
}

const written = (insert: Insert): string[] =>
  'before' in insert
    ? [insert.before, insert.after].map((text) => JSON.stringify(text).slice(1, -1))
    : [insert.next.map((item) => `,${JSON.stringify(item)}`).join('')];

const keyIn = (quoted: string): string => (quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1));

const isSame = (path: Path, here: readonly unknown[]): boolean =>
  path.length === here.length && path.every((key, at) => key === here[at]);

function stringEnd(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let slashes = 0;
    while (json[at - 1 - slashes] === '\\') slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return json.length;
}
