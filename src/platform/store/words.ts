export type Searched = 'lesson' | 'task';

/** Ranking takes time for each row that matches, so past this many the commonest words are left out. */
export const mostMatches = 1000;

const mostWords = 200;

/** Letters and digits alone, since anything else could be read as query syntax. */
export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function queryWords(text: string): string[] {
  return [...new Set(wordsIn(text))].slice(0, mostWords);
}
