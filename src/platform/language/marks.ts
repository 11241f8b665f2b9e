/**
 * One character that is neither a letter of any script nor a part of a number, such as its sign.
 * It is for a pattern with the `u` flag, in place of `\W`, which matches every letter outside ASCII.
 */
export const mark = String.raw`(?:(?![-−+.\p{Sc}]{1,2}\d)[^\p{L}\p{M}\p{N}])`;

const opening = new RegExp(`^${mark}+`, 'u');
const closing = /[^\p{L}\p{M}\p{N}]+$/u;

export const withoutOpeningMarks = (text: string): string => text.replace(opening, '');
export const withoutClosingMarks = (text: string): string => text.replace(closing, '');

const marker = /^(?:(?:[-*+•–]|#+)\s+)?(?:\(?\d{1,2}(?:[.)](?=\s+\S|\p{L})|[．）、](?!\d)))?/u;
const unbolded = (text: string): string => text.replace(/^(\*\*|__)(.+?)\1/, '$2');

/** An item of a model's list, less its bullet, its number and its bold type. A number that begins the item stays. */
export const itemText = (line: string): string =>
  unbolded(unbolded(line.trim()).replace(marker, '').trim()).trim();
