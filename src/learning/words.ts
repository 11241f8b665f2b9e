import { isObject, type Json } from '../core/json.js';

const commonWords = new Set(
  `a about after all also am an and any are as at be because been but by can could d did do does for from get got
  had has have he hello her here hey hi him his how i if in into is it its just kindly let like ll m me my need
  needs now of on one or our out please re s she should so some t than thank thanks that the their them then there
  these they this to up us ve want wants was we were what when which who will with would you your not no yes don didn think really sure
  know make made try tell help assist possible more most other another anything few way even`.split(/\s+/),
);

export const isCommon = (word: string): boolean => commonWords.has(word);

/** Runs of letters, in lower case. `getOrder_id` is three words. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Enough of a word for "cancel" to meet "cancelled". */
export const stemOf = (word: string): string => word.replace(/(ing|ied|ed|es|e|s|y)$/, '').slice(0, 5);

/** What a text is about: the stems of its words, less the common ones. */
export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (isCommon(word) ? [] : stemOf(word)));

export const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

const isLetterOrDigit = (character: string | undefined): boolean => /[\p{L}\p{N}]/u.test(character ?? '');

/** Where the phrase stands whole, in any letter case, or -1. */
export function placeOf(text: string, phrase: string): number {
  const [whole, part] = [text.toLowerCase(), phrase.toLowerCase()];
  for (let at = part ? whole.indexOf(part) : -1; at >= 0; at = whole.indexOf(part, at + 1)) {
    if (!isLetterOrDigit(whole[at - 1]) && !isLetterOrDigit(whole[at + part.length])) return at;
  }
  return -1;
}

export const mentions = (text: string, phrase: string): boolean => placeOf(text, phrase) >= 0;

/** One line of at most this many characters. */
export function clipped(text: string, length: number): string {
  const line = text
    .slice(0, length * 8)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

export const shown = (value: Json | undefined): string => {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return Array.isArray(value) && text.length > 80 ? `a list of ${value.length}` : clipped(text, 80);
};

/** Every string and number in a value, as text. */
export function leavesOf(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return (Array.isArray(value) ? value : isObject(value) ? Object.values(value) : []).flatMap(leavesOf);
}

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
