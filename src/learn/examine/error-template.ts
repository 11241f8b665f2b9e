import { leavesOf } from '../../core/json.js';
import { clipped, placeOf } from '../../core/text.js';
import { wordsOf } from '../../platform/language/words.js';
import { lexicon } from '../common-text/lexicon.js';
import type { Call } from './actions.js';

const mask = '…';
const capitalisedWords = /(?<=[\p{L},:] |["'(])\p{Lu}\p{Ll}+(?:[ -]\p{Lu}\p{Ll}+)+/gu;
const variable = /[^\s"'`(),;]*[\d@][^\s"'`(),;]*(?:,\d[^\s"'`(),;]*)*/g;

/** An error's words without the values that vary, so that errors of one kind are equal. `keep` spares a value. */
export function errorTemplate(
  error: string,
  call: Call,
  keep: (value: string) => boolean = () => false,
): string {
  let text = clipped(error, 200);
  for (const value of leavesOf(call.arguments).sort((a, b) => b.length - a.length)) {
    const at = echoOf(text, value);
    if (at >= 0 && !keep(value)) text = text.slice(0, at) + mask + text.slice(at + value.length);
  }
  return text
    .replace(capitalisedWords, (words) => (isPersonsName(words) ? mask : words))
    .replace(variable, (token) => {
      const value = token.replace(/[.:!?]+$/, '');
      return keep(value) ? token : mask + token.slice(value.length);
    })
    .replace(/…(?:[\s,]*…)+/g, mask);
}

/** "Maria Okafor" varies with the customer, and "Bad Request" does not. */
const isPersonsName = (words: string): boolean =>
  wordsOf(words).some((word) => !lexicon().ordinary.has(word));

/** A plain word may be part of the message by chance, so it counts as an echo only where it is set off. */
function echoOf(text: string, value: string): number {
  if (/^[\d.]+$/.test(value)) return -1;
  const quoted = ['"', "'", '`'].map((quote) => text.indexOf(quote + value + quote)).find((at) => at >= 0);
  if (quoted !== undefined) return quoted + 1;
  const at = value.length > 1 ? placeOf(text, value) : -1;
  if (!/^\p{Ll}+$/u.test(value)) return at;
  return /^(?:[.,;:]|$| (?:is|not|does|was)\b)/.test(text.slice(at + value.length)) ? at : -1;
}
