import { fingerprint } from '../../../core/json.js';
import { escaped } from '../../../core/text.js';
import { numeral, tidy } from '../../../platform/language/quantities.js';
import type { Disguise } from '../material.js';
import { unitFactors } from '../unit-factors.js';

const amountOf = (written: string): number => Number(written.replaceAll(',', ''));

/** The factor by which a number of the request gives a whole value of a call. */
function factorOf(written: string, leaf: string): number | undefined {
  if (!/^-?(?:[1-9]\d*|0)(?:\.\d+)?$/.test(leaf)) return undefined;
  return [1, -1, ...unitFactors].find((times) => tidy(amountOf(written) * times) === Number(leaf));
}

export const isRescaled = (request: string, leaf: string): boolean =>
  (request.match(new RegExp(numeral, 'g')) ?? []).some((written) => factorOf(written, leaf));

/** Gives the request with other numbers, and a function that makes the same change in a value of a call. */
export function numberSwapper(
  request: string,
  leaves: readonly string[],
  isSpared: (at: number) => boolean,
  { salt, isConstant, common }: Disguise,
): { request: string; swap(leaf: string): string } {
  const swaps = new Map<string, string>();
  const changed = request.replace(new RegExp(numeral, 'g'), (written, at: number) => {
    const isAmount = leaves.some((leaf) => factorOf(written, leaf));
    const isEmbedded =
      !isAmount &&
      written.length > 1 &&
      leaves.some((leaf) => /\D|^0|\d{7}/.test(leaf) && leaf.includes(written));
    const isLong = /^\d{4,}$/.test(written) && !/\p{Sc} ?$/u.test(request.slice(0, at));
    // Any other number may decide a value in a way that is not known here, so it stays if it can.
    const isPrivate = common.privateIn(written).length > 0;
    if (isSpared(at) || !(isAmount || isEmbedded || isLong || isPrivate)) return written;
    const isIdentifier = isLong || (isEmbedded && /^\d+$/.test(written));
    const other = swaps.get(written) ?? (isIdentifier ? scrambled(written, salt) : nudged(written, salt));
    swaps.set(written, other);
    return other;
  });
  return { request: changed, swap: (leaf) => rescaled(leaf, swaps) ?? respelled(leaf, swaps, isConstant) };
}

/** Other digits after the first that is not zero. */
function scrambled(digits: string, salt: number): string {
  const noise = fingerprint([digits, salt], 64);
  const from = Math.min(digits.search(/[1-9]|$/) + 1, digits.length - 1);
  const shifted = (digit: string, at: number): number =>
    (Number(digit) + 1 + (noise.charCodeAt(at % 64) % 9)) % 10;
  return digits.replace(/\d/g, (digit, at: number) => (at < from ? digit : String(shifted(digit, at))));
}

/** A close amount with no multiple of five in between, so that it stays on its side of a round limit. */
function nudged(written: string, salt: number): string {
  if (/\.\d\d$/.test(written) && !written.endsWith('.00'))
    return written.replace(/\d\d$/, (cents) => (cents === '75' ? '25' : '75'));
  const amount = amountOf(written);
  if (!Number.isInteger(amount) || amount <= 10) return written;
  const other = Math.floor((amount - 1) / 5) * 5 + 1 + ((amount + (salt % 4)) % 5);
  return written.replace(/^[\d,]+/, (whole) =>
    whole.includes(',') ? other.toLocaleString('en-US') : String(other),
  );
}

function rescaled(leaf: string, swaps: ReadonlyMap<string, string>): string | undefined {
  if (swaps.has(leaf)) return swaps.get(leaf);
  for (const [written, other] of swaps) {
    const times = factorOf(written, leaf);
    const value = times && tidy(amountOf(other) * times);
    if (value)
      return leaf.endsWith('0') && leaf.includes('.')
        ? value.toFixed(leaf.split('.')[1]?.length)
        : String(value);
  }
  return undefined;
}

/** Digits that the user gave change as in the request, behind any padding or dialling code. Others came from a look-up. */
function respelled(
  leaf: string,
  swaps: ReadonlyMap<string, string>,
  isConstant: Disguise['isConstant'],
): string {
  const given =
    [...swaps.keys()]
      .sort((a, b) => b.length - a.length)
      .map(escaped)
      .join('|') || '(?!)';
  const run = new RegExp(String.raw`(?<!\d)(0*?|\d{1,3}?(?=\d{7}))((?:${given}){1,6})(?!\d)`, 'g');
  const swapped = leaf.replace(run, (_whole, lead: string, parts: string) => {
    return lead + parts.replace(new RegExp(given, 'g'), (part) => swaps.get(part) ?? part);
  });
  if (swapped !== leaf || isConstant(leaf) || /^\d{1,4}$/.test(leaf)) return swapped;
  return leaf.replace(/[1-9]\d{2,}/g, (digits) => scrambled(digits, 0));
}
