import { unique } from '../../../core/lists.js';
import { split } from '../../common-text/split.js';
import { inCaseOf, madeUpNames, ofSameShape } from '../../common-text/stand-in.js';
import { leftOut, replaced, type Token } from '../../common-text/token.js';
import type { Disguise } from '../material.js';

const madeUpWords = ['widget', 'gadget', 'gizmo', 'trinket'];
const email = /([\p{L}\p{N}._+-]{1,64})(@[\p{L}\p{N}.-]*[\p{L}\p{N}])/gu;

/**
 * Changes the private words of a task in its request and in its values alike, in the letter case in which it
 * finds them. A private word that no value has is left out. Numbers are `numberSwapper`'s.
 */
export function wordSwapper(
  request: string,
  values: readonly string[],
  { common, triggers }: Disguise,
): (text: string) => string {
  const hidden = [request, ...values].flatMap(common.privateIn).filter(({ key }) => !triggers.includes(key));
  const inValues = new Set(values.flatMap((value) => value.toLowerCase().match(/\p{L}+/gu) ?? []));
  const words = hidden.filter(({ key }) => /^[\p{L}\p{M}]+$/u.test(key));
  const isName = ({ kind, key }: Token): boolean =>
    kind === 'name' || (kind === 'unknown' && inValues.has(key));
  const handles = hidden.flatMap(
    ({ key }) => (/^.+@|^.*_.*$/u.exec(key)?.[0] ?? '').match(/\p{L}{2,}/gu) ?? [],
  );
  const names = madeUpNames([...words.filter(isName).map(({ key }) => key), ...handles]);
  const things = unique(words.map(({ key }) => key)).filter((key) => !names.has(key) && inValues.has(key));
  const codes = new Set(
    hidden.filter(({ kind, key }) => kind !== 'name' && isCode(key)).map(({ key }) => key),
  );
  const swaps = new Map([
    ...names,
    ...things.map((key, at) => [key, madeUpWords[at % madeUpWords.length] ?? ''] as const),
  ]);
  const dropped = new Set(words.map(({ key }) => key).filter((key) => !swaps.has(key)));

  return (text) => {
    const tokens = split(text);
    const kept = leftOut(
      text,
      tokens.filter(({ key }) => dropped.has(key)),
    );
    const coded = replaced(
      kept,
      split(kept).filter(({ key }) => codes.has(key)),
      (token) => ofSameShape(token.text),
    );
    const addressed = coded.replace(email, (whole, local: string, domain: string) =>
      common.privateIn(domain).length > 0 ? `${local}@example.com` : whole,
    );
    return withSwaps(addressed, swaps);
  };
}

/** Letters and digits mixed, as in a booking code, and not words with a number, as in a handle. */
const isCode = (key: string): boolean => /^[a-z\d]+$/.test(key) && /\d/.test(key) && /[a-z]/.test(key);

/** A value may be built from a name's parts, as in "mokafor" or "Okafor, M". */
function withSwaps(text: string, swaps: ReadonlyMap<string, string>): string {
  const whole = (word: string): string | undefined => {
    const other = swaps.get(word.toLowerCase());
    return other && inCaseOf(word, other);
  };
  const initial = (letter: string): string => {
    const [, other] = [...swaps].find(([name]) => name.startsWith(letter.toLowerCase())) ?? [];
    return other ? inCaseOf(letter, other.charAt(0)) : letter;
  };
  const changed = text.replace(/[\p{L}\p{M}]+/gu, (word) => {
    const afterInitial = word === word.toLowerCase() ? whole(word.slice(1)) : undefined;
    return afterInitial && word.length > 3 ? initial(word.charAt(0)) + afterInitial : (whole(word) ?? word);
  });
  const isOneName = changed !== text && text.match(/\p{L}+/gu)?.length === 2;
  return isOneName ? changed.replace(/(?<!\p{L})\p{L}(?!\p{L})/u, initial) : changed;
}
