import { months } from '../../platform/language/moments.js';
import { isCommon } from '../../platform/language/words.js';
import { lexicon } from './lexicon.js';
import type { Token, TokenKind } from './token.js';

const link = String.raw`(?:https?://|www\.)[^\s"'<>]+`;
const email = String.raw`[\p{L}\p{N}._+-]{0,64}@[\p{L}\p{N}.-]{0,255}[\p{L}\p{N}]`;
const digitGroups = String.raw`\p{Nd}+(?:(?:[-./,:]|\)? (?=\p{Nd}{2}))\p{Nd}+){1,12}(?![\p{L}\p{N}_])`;
const chunk = String.raw`[\p{L}\p{M}\p{N}_]+`;
const piece = new RegExp(`(${link}|${email})|(${digitGroups})|${chunk}`, 'gu');

const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const segmenter = new Intl.Segmenter('und', { granularity: 'word' });

/** `getOrder_id` is three words, and `HTTPError` two. */
const wordPart = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+/gu;
/** A number with a few letters on one side, as in `BK142`, `20kg` or `21st`. */
const affixed = /^(?:\p{L}{1,3}\d+|\d+\p{L}{1,3})$/u;

const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const calendar = new Set(
  [...months, ...weekdays].flatMap((name) => [name.toLowerCase(), name.slice(0, 3).toLowerCase()]),
);

/** A sentence that lost one of these could say the opposite. */
const qualifiers = new Set(
  `above already before below between cannot doesn either except isn least less many much must neither never none nor
  only over too under unless until wasn without won yet`.split(/\s+/),
);

/** The tokens of a text, each judged by its own letters. `tokensIn` then finds the names among them. */
export function split(text: string): Token[] {
  return [...text.matchAll(piece)].flatMap(({ 0: found, 1: address, 2: digits, index }) => {
    if (address) return tokenOf(found, index, /^@.+\./.test(found) ? 'code' : 'identifier');
    return digits ? tokenOf(found, index, numberKind(found)) : splitChunk(found, index);
  });
}

function splitChunk(text: string, at: number): Token[] {
  if (/^[A-Za-z][a-z]*$/.test(text)) return [plainToken(text, at)];
  if (unspacedScript.test(text))
    return [...segmenter.segment(text)].map(({ segment, index }) => plainToken(segment, at + index));
  if (/^\p{N}+$/u.test(text)) return [plainToken(text, at)];
  if (/^\p{L}\d\d?$/u.test(text)) return [tokenOf(text, at, 'code')];
  const hasDigit = /\p{N}/u.test(text);
  if (hasDigit && !affixed.test(text)) return [tokenOf(text, at, 'identifier')];
  const parts = text.matchAll(hasDigit ? /\d+|\D+/g : wordPart);
  return [...parts].map(({ 0: part, index }) => plainToken(part, at + index));
}

function plainToken(text: string, at: number): Token {
  const key = keyOf(text);
  return { text, at, key, kind: /\p{N}/u.test(key) ? numberKind(key) : wordKind(text, key) };
}

const keyOf = (text: string): string => text.normalize('NFKC').toLowerCase();
const tokenOf = (text: string, at: number, kind: TokenKind): Token => ({ text, at, key: keyOf(text), kind });

function wordKind(text: string, key: string): TokenKind {
  if (
    isCommon(key) ||
    qualifiers.has(key) ||
    calendar.has(key) ||
    /^(?:[a-z]|st|nd|rd|th|pm|true|false|null)$/.test(key)
  )
    return 'filler';
  if (lexicon().ordinary.has(key) || /^[a-z]{2}$/.test(text)) return 'word';
  return /^[A-Z]{2,4}$/.test(text) ? 'code' : 'unknown';
}

function numberKind(written: string): TokenKind {
  if (/^(?:\d\d?(?:[.:]\d\d?)?|20[2-9]\d)$/.test(written)) return 'filler';
  if (/^(?:\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{4})$/.test(written)) return 'date';
  const isShort = /^\d{1,3}(?:\.\d{1,3})?$/.test(written);
  const isRound = /^[1-9]\d0{2,5}$/.test(written.replaceAll(',', ''));
  return isShort || isRound ? 'word' : 'identifier';
}
