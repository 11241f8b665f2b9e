import { isPlain } from './plain-words.js';

export interface Token {
  /** In lower case, and without accents. */
  word: string;
  start: number;
  end: number;
}

/** These scripts put no spaces round a name, so each character is a token. */
const unspaced =
  '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const token = new RegExp(
  `(?=[${unspaced}])\\p{L}\\p{M}*|(?:(?![${unspaced}])[\\p{L}\\p{N}]\\p{M}*){1,200}`,
  'gu',
);

const folded = (text: string): string =>
  /^\w*$/.test(text)
    ? text.toLowerCase()
    : text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
        .toLowerCase();

/** A line break that is written `\n` is no part of the word after it. */
export function tokensIn(text: string): Token[] {
  return Array.from(text.replace(/\\[nrt]/g, '  ').matchAll(token), ({ 0: found, index }) => ({
    word: folded(found),
    start: index,
    end: index + found.length,
  }));
}

/** The parts into which `learn` may have cut a token such as `MariaGonzalez` or `ZK4QPX`. */
export function partsOf(written: string): string[] {
  if (/^[A-Z]?[a-z]*$/.test(written)) return [];
  return (written.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? []).map(folded);
}

/** Whether it says more than a greeting or a yes. */
export const isParticular = (text: string): boolean =>
  tokensIn(text.slice(0, 1000)).some(({ word }) => !isPlain(word) && !/^\w$/.test(word));
