import type { Budget } from './budget.js';
import { Failure, preview } from './values.js';

const letterOrDigit = /[\p{L}\p{N}]/u;

/** Whether the phrase stands in the text with no letter or digit beside it. Both are in lower case. */
export function standsIn(text: string, phrase: string, budget: Budget): boolean {
  budget.spendOnSearch(text, phrase);
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + 1)) {
    budget.spendOnText(phrase.length);
    if (!letterOrDigit.test((text[at - 1] ?? '') + (text[at + phrase.length] ?? ''))) return true;
  }
  return false;
}

const amount = /^(-?)\p{Sc}? ?(-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?(?:e[+-]?\d+)?) ?[%\p{Sc}]?$/iu;

/** Reads "1200.5", and "$1,200.50" too. */
export function numberOf(text: string): number | Failure {
  const [, sign, digits] = (text.length < 100 && amount.exec(text.trim())) || [];
  const number = digits ? Number(sign + digits.replaceAll(',', '')) : Number.NaN;
  return Number.isFinite(number) ? number : new Failure(`${preview(text)} is no number`);
}
