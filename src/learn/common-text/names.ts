import { countriesIn } from './countries.js';
import { lexicon } from './lexicon.js';
import { split } from './split.js';
import { endOf, type Token } from './token.js';

const street = String.raw`\d{1,5}\p{L}?,? (?:\p{L}+ ){1,3}(?:st|street|rd|road|ave|avenue|ln|lane|drive|blvd|boulevard|court|square|terrace|crescent)\b`;
const introduction = String.raw`(?:i[’' ]?a?m|name(?: is|[’']s)|mrs?|ms|dr|regards|signed)[.,]? (\p{L}+(?: \p{L}+)?)`;
const personalLabel = String.raw`(?:[\w-]{0,20}(?:name|address\d?|street|city|e-?mail|phone)|(?:customer|user|guest|patient|client|member|passenger|recipient)(?:[_-]?id)?)`;
const labelledValue = String.raw`${personalLabel}"? ?[:=] ?(?:"([^"\n]{1,80})"|([^\s",;][^\n",;.{}]{0,60}))`;

/** What these find is a name or an address even where it is made of ordinary words in lower case. */
const personalPhrases = [`(${street})`, introduction, labelledValue].map(
  (source) => new RegExp(String.raw`(?<![\p{L}\p{N}])${source}`, 'dgiu'),
);

/** The words, numbers and addresses of a text, with the words that it uses as names marked as such. */
export function tokensIn(text: string): Token[] {
  const tokens = split(text);
  const isPersonal = personalPlaces(text);
  const names = new Set<Token>();
  for (const [at, token] of tokens.entries()) {
    const before = adjoining(text, tokens[at - 1], token) ? tokens[at - 1] : undefined;
    const after = adjoining(text, token, tokens[at + 1]) ? tokens[at + 1] : undefined;
    const opens = opensSentence(text, tokens[at - 1], token);
    if (isPersonal[token.at] || isWrittenAsName(text, token, { before, after, opens })) names.add(token);
    if (after && startsFullName(token, after, opens)) names.add(token).add(after);
  }
  const marked = tokens.map(
    (token): Token => (names.has(token) && canBeName(token) ? { ...token, kind: 'name' } : token),
  );
  return withCountriesAsWords(text, marked, isPersonal);
}

/** A country is a category that many users share, unless it is a part of somebody's name or address. */
function withCountriesAsWords(text: string, tokens: readonly Token[], isPersonal: Uint8Array): Token[] {
  const changed = [...tokens];
  for (const { start, end } of countriesIn(text, tokens)) {
    const [before, after] = [tokens[start - 1], tokens[end]];
    const words = tokens.slice(start, end);
    const isInName =
      (before?.kind === 'name' && adjoining(text, before, words[0])) ||
      (after?.kind === 'name' && adjoining(text, words.at(-1), after));
    if (isInName || words.some(({ at }) => isPersonal[at])) continue;
    for (const [at, word] of words.entries())
      if (word.kind !== 'filler') changed[start + at] = { ...word, kind: 'word' };
  }
  return changed;
}

/** A person's name, handle or address, as against a name such as "Basic Economy", or an order's number. */
export const isPersonal = ({ kind, key }: Token): boolean =>
  kind === 'name'
    ? lexicon().firstNames.has(key) && !lexicon().basic.has(key)
    : kind === 'identifier' && /@|^\p{L}+_\p{L}+_?\d/u.test(key);

/** Whether only a space or a hyphen stands between two tokens. */
export const adjoining = (text: string, first?: Token, second?: Token): boolean =>
  first !== undefined && second !== undefined && /^[ -]$/.test(text.slice(endOf(first), second.at));

/** 1 for each character that is part of a personal phrase. */
function personalPlaces(text: string): Uint8Array {
  const places = new Uint8Array(text.length);
  for (const { indices = [] } of personalPhrases.flatMap((phrase) => [...text.matchAll(phrase)]))
    for (const group of indices.slice(1)) if (group) places.fill(1, ...group);
  return places;
}

const opensSentence = (text: string, previous: Token | undefined, token: Token): boolean =>
  !previous || /[.!?:\n]|^ "/.test(text.slice(endOf(previous), token.at));

const hasCapital = (token?: Token): boolean =>
  token !== undefined && token.kind !== 'filler' && /^\p{Lu}/u.test(token.text);

function isWrittenAsName(
  text: string,
  token: Token,
  { before, after, opens }: { before?: Token; after?: Token; opens: boolean },
): boolean {
  // A capital inside `getOrder` or `NOT_FOUND` is the style of a program.
  const isJoined = /[\p{L}\p{N}_]/u.test((text[token.at - 1] ?? '') + (text[endOf(token)] ?? ''));
  if (isJoined || !/^\p{Lu}\P{N}+$/u.test(token.text)) return false;
  if (/\p{Ll}/u.test(token.text)) return !opens || token.kind === 'unknown';
  const hasLikeNeighbour = [before, after].some(
    (other) => hasCapital(other) && !/\p{Ll}/u.test(other?.text ?? ''),
  );
  return hasLikeNeighbour || (token.text.length > 4 && token.kind !== 'word');
}

/** "Mark Brown" anywhere, and "mark brown" where it cannot be an order that opens a sentence. */
function startsFullName(first: Token, second: Token, opens: boolean): boolean {
  if (!lexicon().firstNames.has(first.key) || second.kind === 'filler' || /\p{N}/u.test(second.text))
    return false;
  return hasCapital(second) || (!opens && first.kind !== 'filler' && !hasCapital(first));
}

/** Function words and small numbers stay what they are, but "Will" is a first name too. */
function canBeName({ kind, key, text }: Token): boolean {
  if (kind === 'date' || kind === 'identifier') return false;
  return kind !== 'filler' || (key === 'will' && text !== key);
}
