import type { Token } from './token.js';

/** The keys of the tokens on each side of a word. */
export type Neighbours = readonly [before: string, after: string];

/** The lexicon cannot vouch for a word of another language, so it takes more users to show that it is no name. */
export const usersForForeignWord = 10;
const fewestNeighbours = 3;

export function isForeignText(tokens: readonly Token[]): boolean {
  const words = tokens.filter(({ key }) => /^\p{L}+$/u.test(key));
  const unknown = words.filter(({ kind }) => kind === 'unknown');
  const english = words.filter(({ kind, key }) => kind === 'filler' || (kind === 'word' && key.length > 2));
  return unknown.length > english.length;
}

/** For each unknown word, where it first stands. */
export function neighboursIn(tokens: readonly Token[]): Map<string, Neighbours> {
  const keyAt = (at: number): string => tokens[at]?.key.replace(/.*\p{N}.*/u, '0') ?? '';
  const found = new Map<string, Neighbours>();
  for (const [at, { kind, key }] of tokens.entries())
    if (kind === 'unknown' && !found.has(key)) found.set(key, [keyAt(at - 1), keyAt(at + 1)]);
  return found;
}

/** A part of a name or an address keeps its neighbour, however often its owner writes. A word does not. */
export const standsFree = (uses: readonly Neighbours[]): boolean =>
  [0, 1].every((side) => new Set(uses.map((neighbours) => neighbours[side])).size >= fewestNeighbours);
