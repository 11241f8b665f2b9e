import type { Json } from './json.js';

export const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

const isLetterOrDigit = (character: string | undefined): boolean => /[\p{L}\p{N}]/u.test(character ?? '');

/** Where the phrase stands whole, in any letter case, or -1. */
export function placeOf(text: string, phrase: string): number {
  const whole = text.toLowerCase();
  const part = phrase.toLowerCase();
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

/** The same for words that an agent acts on: it drops a sentence that does not fit, unless that is the first. */
export function wholeSentences(text: string, length: number): string {
  const line = clipped(text, length);
  if (line === clipped(text, length + 1)) return line;
  return /^.*(?:[.!?](?= )|[。！？])/.exec(line)?.[0] ?? line;
}

export const shown = (value: Json | undefined): string => {
  const text = value === undefined ? 'nothing' : JSON.stringify(value);
  return Array.isArray(value) && text.length > 80 ? `a list of ${value.length}` : clipped(text, 80);
};
