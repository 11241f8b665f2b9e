import { canonical, isObject } from '../../core/json.js';

const windowLength = 40;

/** Whether a text, or any text or list inside a parsed value, is mostly a loop. */
export function isRepetitive(value: unknown): boolean {
  if (typeof value === 'string') return textLoops(value);
  if (Array.isArray(value)) return listLoops(value) || value.some(isRepetitive);
  return isObject(value) && Object.values(value).some(isRepetitive);
}

/** Windows of characters rather than words, since some scripts have no spaces. */
function textLoops(text: string): boolean {
  const squeezed = text.replace(/\s+/g, ' ');
  const windows = squeezed.length - windowLength + 1;
  if (windows < 200) return false;
  const distinct = new Set<string>();
  for (let start = 0; start < windows; start++) distinct.add(squeezed.slice(start, start + windowLength));
  return distinct.size < windows * 0.3;
}

/** Short items are labels or numbers, which may rightly repeat. */
function listLoops(items: readonly unknown[]): boolean {
  const long = items.map(canonical).filter((item) => item.length > 60);
  return long.length >= 6 && new Set(long).size < long.length * 0.3;
}
