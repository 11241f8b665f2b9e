import { isCommon } from './words.js';

/** A number in a request. */
export interface Quantity {
  value: number;
  /** A currency sign, `%`, or the word that follows, in the singular. Empty for a bare number. */
  unit: string;
}

const numberWords = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen twenty`.split(/\s+/);

export const numeral = String.raw`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`;
const pattern = new RegExp(
  String.raw`(\p{Sc})? ?(${numeral}|\b(?:${numberWords.join('|')})\b)(?=[ -]?(%|\p{L}+)?)`,
  'giu',
);

export function quantitiesIn(text: string): Quantity[] {
  return [...text.matchAll(pattern)].map(([, sign, written = '', next = '']) => {
    const word = next.toLowerCase();
    const value = /\d/.test(written)
      ? Number(written.replaceAll(',', ''))
      : numberWords.indexOf(written.toLowerCase());
    return { value, unit: sign ?? (isCommon(word) ? '' : word.replace(/(?<=..)s$/, '')) };
  });
}

/** The amounts in a unit. With no unit, every number counts that is no part of a code. */
export function numbersIn(text: string, unit = ''): number[] {
  const words = unit ? text : text.replace(/\S+/g, (word) => (/\p{L}[-_]?\d/u.test(word) ? '' : word));
  return quantitiesIn(words).flatMap((found) => (!unit || found.unit === unit ? found.value : []));
}

export function quantityText({ value, unit }: Quantity): string {
  if (/\p{Sc}/u.test(unit)) return `${unit}${value}`;
  return unit === '%' || unit === '' ? `${value}${unit}` : `${value} ${plural(unit)}`;
}

export const plural = (unit: string): string => (unit.length > 2 && unit !== 'percent' ? `${unit}s` : unit);

/** Without the dust that floating point leaves. */
export const tidy = (value: number): number => Number(value.toPrecision(12));
