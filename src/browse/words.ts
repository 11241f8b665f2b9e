// How a search reads text. The page marks matches by the same rules, so this file imports nothing.

const longestWord = 64;

/** Scripts with no spaces between words are taken a character at a time. */
const unspaced = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const wordPattern = new RegExp(
  String.raw`${unspaced}|[\p{L}\p{N}](?:(?!${unspaced})[\p{L}\p{N}\p{M}_])*`,
  'gu',
);

export const wordsIn = (text: string): string[] =>
  text.normalize('NFKC').toLowerCase().match(wordPattern) ?? [];

/** Enough for "cancelled" to meet "cancel". A word with a digit or an underscore is a name, and stays whole. */
const termOf = (word: string): string =>
  /^[a-z]{4,64}$/.test(word)
    ? word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '').replace(/(.)\1$/, '$1')
    : word.slice(0, longestWord);

export const queryTerms = (text: string): string[] => [...new Set(wordsIn(text).map(termOf))];

/** What finds a text. `get_order` is also found by `order`. */
export function textTerms(text: string, mostWords?: number): string[] {
  const words = [...new Set(wordsIn(text))].slice(0, mostWords);
  const parts = words.flatMap((word) => (word.includes('_') ? word.split('_').filter(Boolean) : []));
  return [...new Set([...words, ...parts].map(termOf))];
}

export interface Match {
  start: number;
  end: number;
  term: string;
}

/** The words of a text, or their parts, that any of the terms finds. They come in order. */
export function* matchesIn(text: string, terms: readonly string[]): Generator<Match> {
  if (terms.length === 0) return;
  function* matchAt(start: number, word: string): Generator<Match> {
    const term = termOf(word.normalize('NFKC').toLowerCase());
    if (terms.includes(term)) yield { start, end: start + word.length, term };
    else if (word.includes('_'))
      for (const { index, 0: part } of word.matchAll(/[^_]+/g)) yield* matchAt(start + index, part);
  }
  for (const { index, 0: word } of text.matchAll(wordPattern)) yield* matchAt(index, word);
}
