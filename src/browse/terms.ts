import { withoutAdvice } from '../core/advice.js';
import type { Listing } from '../core/catalogue.js';
import { fingerprint } from '../core/json.js';
import { callText } from '../core/message.js';
import type { StoredTrace } from '../core/store.js';
import type { Fault } from '../core/taxonomy.js';

/** What runs can be picked by, beside their words. */
export type Facet = 'outcome' | 'judge' | 'type' | 'model' | 'tag' | 'task' | 'state';

/** No word begins with an underscore, so nothing that a trace says can pass for a facet. */
export const facetTerm = (facet: Facet, value: string): string => `_${fingerprint([facet, value], 16)}`;

/** Characters that are read of one step, and terms that are kept of one run. */
const most = { characters: 20_000, terms: 20_000 };
const longestWord = 64;

/** Scripts with no spaces between words are taken a character at a time. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

const wordsIn = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(unspaced, ' $& ')
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*/gu) ?? [];

/** Enough for "cancelled" to meet "cancel". A word with a digit or an underscore is a name, and stays whole. */
const termOf = (word: string): string =>
  /^[a-z]{4,64}$/.test(word)
    ? word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '').replace(/(.)\1$/, '$1')
    : word.slice(0, longestWord);

export const queryTerms = (text: string): string[] => [...new Set(wordsIn(text).map(termOf))];

/** The system prompt is left out, since every run has it. `get_order` is also found by `order`. */
export function wordTerms(
  { trajectory, source, verdict }: StoredTrace,
  faults: readonly Fault[],
  listing: Listing,
): string[] {
  const texts = [
    listing.id,
    listing.id.slice(0, 8),
    listing.task,
    source.id,
    listing.model,
    ...listing.tags,
    verdict?.feedback,
    ...faults.map(({ reason }) => reason),
    trajectory.task.input,
    trajectory.output,
    ...trajectory.steps.flatMap(({ role, text, calls = [] }) =>
      role === 'system' ? [] : [text, ...calls.map(callText)],
    ),
  ];
  const said = texts.map((text = '') => withoutAdvice(text).slice(0, most.characters)).join(' ');
  const words = [...new Set(wordsIn(said))].slice(0, most.terms);
  const parts = words.flatMap((word) => (word.includes('_') ? word.split('_').filter(Boolean) : []));
  return [...new Set([...words, ...parts].map(termOf))];
}
