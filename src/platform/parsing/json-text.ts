import type { Json } from '../../core/json.js';

/** Real traces nest about 20 levels. Anything that walks a value may rely on this limit. */
export const maxDepth = 200;

/** Undefined where the text is not JSON, or nests past the limit. Python's `NaN` and `Infinity` become null. */
export function parseJson(text: string): Json | undefined {
  const value = attempt(text) ?? (/NaN|Infinity/.test(text) ? attempt(withoutNonNumbers(text)) : undefined);
  return value && nestsWithin(value.parsed, maxDepth) ? value.parsed : undefined;
}

function attempt(text: string): { parsed: Json } | undefined {
  try {
    return { parsed: JSON.parse(text) };
  } catch {
    return undefined;
  }
}

function withoutNonNumbers(text: string): string {
  let quoted = false;
  return text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') quoted = !quoted;
    return quoted || token === '"' || token[0] === '\\' ? token : 'null';
  });
}

function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (depth === 0) return false;
  if (Array.isArray(value)) return value.every((part) => nestsWithin(part, depth - 1));
  for (const key in value) if (!nestsWithin(value[key as keyof object], depth - 1)) return false;
  return true;
}

export const byte = {
  newline: 10,
  space: 32,
  quote: 34,
  comma: 44,
  openArray: 91,
  backslash: 92,
  closeArray: 93,
  openObject: 123,
  closeObject: 125,
} as const;

/** The objects that are whole at the start of an array that was cut short. */
export function wholeObjects(text: string): Json[] {
  const objects: Json[] = [];
  for (let rest = Buffer.from(text); ; ) {
    const gap = /^\s*[[,]\s*(?=\{)/.exec(rest.toString('latin1', 0, 100))?.[0].length;
    const end = gap && endOfValue(rest.subarray(gap));
    if (!gap || typeof end !== 'number') return objects;
    objects.push(parseJson(rest.toString('utf8', gap, gap + end)) ?? null);
    rest = rest.subarray(gap + end);
  }
}

/** Where the object or array that opens the bytes ends, found without parsing it. */
export function endOfValue(bytes: Buffer): number | 'unfinished' | 'broken' | 'too deep' {
  let depth = 0;
  let closed = false;
  for (let at = 0; at < bytes.length; at++) {
    const next = bytes[at] as number;
    if (next <= byte.space) continue;
    if (next === byte.quote) {
      for (at++; at < bytes.length; at++) {
        const inner = bytes[at];
        if (inner === byte.quote) break;
        if (inner === byte.backslash) at++;
        else if (inner === byte.newline) return 'broken';
      }
    } else if (next === byte.openObject || next === byte.openArray) {
      // Two values with no comma between them: a line was cut short, and these are the lines after it.
      if (closed) return 'broken';
      if (++depth > maxDepth) return 'too deep';
    }
    closed = next === byte.closeObject || next === byte.closeArray;
    if (closed && --depth === 0) return at + 1;
  }
  return 'unfinished';
}
