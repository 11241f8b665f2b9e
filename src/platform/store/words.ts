import { isCommon, unspaced, wordsOf } from '../language/words.js';

export type Searched = 'lesson' | 'task';

/** Ranking takes time for each row that matches, so past this many the commonest words are left out. */
export const mostMatches = 1000;

const mostWords = 200;

/** Both databases split at spaces, which some scripts do not write. */
export function spaced(text: string): string {
  if (!unspaced.test(text)) return text;
  return text.replace(/[\p{L}\p{M}]+/gu, (run) => (unspaced.test(run) ? ` ${wordsOf(run).join(' ')} ` : run));
}

/** Letters and digits alone, since anything else could be read as query syntax. */
export function wordsIn(text: string): string[] {
  return (
    spaced(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

export function queryWords(text: string): string[] {
  return [...new Set(wordsIn(text))].slice(0, mostWords);
}

/** Japanese writes its particles and endings in hiragana. Like "the", they stand in any text. */
const isParticle = (word: string): boolean => /^(?:\p{sc=Hiragana}{1,3}|ください|しました)$/u.test(word);

/** The words of a request that recall searches for. */
export const tellingWords = (text: string): string[] =>
  wordsOf(text).filter((word) => !isCommon(word) && !isParticle(word));
