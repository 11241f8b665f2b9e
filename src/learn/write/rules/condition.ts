import type { RequestCondition } from '../../../core/lesson.js';
import { best, unique } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import { conditionText } from '../../../platform/language/lesson-words.js';
import { quantitiesIn, quantityText } from '../../../platform/language/quantities.js';
import { share } from '../material.js';
import { phrasesOf } from '../phrases.js';

/** What sets some requests apart from others. */
export interface Condition {
  /** As it is stored. */
  test: RequestCondition;
  /** Completes "When …". */
  says: string;
  holds(request: string): boolean;
  triggers: readonly string[];
  constants: readonly string[];
  /** Any other text of the runs that it says. */
  excerpts: readonly string[];
}

/** Text from the faulty calls. Their errors may name a limit, and their values the word that matters. */
interface Hints {
  errors?: string;
  values?: string;
}

/** The condition that best tells the requests in `yes` from those in `no`. */
export function conditionFor(
  yes: readonly string[],
  no: readonly string[],
  { errors = '', values = '' }: Hints = {},
): Condition | undefined {
  if (yes.length < 2 || no.length === 0) return undefined;
  const phrases = telltales(yes, no, values);
  const isBacked = no.length > 1 || phrases.every((phrase) => mentions(values, phrase));
  const fit = ({ holds }: Condition): number => share(yes, holds) - share(no, holds);
  // Each further phrase is one more chance to fit by luck.
  const score = (condition: Condition): number => fit(condition) - 0.04 * condition.triggers.length;
  const chosen = best([...thresholds(yes, no, errors), ...wording(isBacked ? phrases : [])], score);
  return chosen && fit(chosen) >= 0.7 ? chosen : undefined;
}

function* thresholds(yes: readonly string[], no: readonly string[], hints: string): Iterable<Condition> {
  const hinted = quantitiesIn(hints).map(({ value }) => value);
  const units = unique(yes.flatMap(quantitiesIn).map(({ unit }) => unit));
  for (const unit of units) {
    const read = (request: string): number =>
      quantitiesIn(request).find((one) => one.unit === unit)?.value ?? NaN;
    const [ours = [], theirs = []] = [yes, no].map((texts) => texts.map(read).filter(Number.isFinite));
    if (theirs.length < 2 || (unit === '' && mayBeIds(ours, theirs))) continue;
    for (const sign of [1, -1]) {
      const [inside = [], outside = []] = [ours, theirs].map((values) => values.map((value) => value * sign));
      const beyond = (edge: number) => (value: number) => value >= edge;
      const edge = best(inside, (at) => share(inside, beyond(at)) - share(outside, beyond(at))) ?? NaN;
      const below = Math.max(...outside.filter((value) => value < edge));
      if (!Number.isFinite(below)) continue;
      const named = hinted.find((value) => value * sign >= below && value * sign < edge);
      const limit = named ?? sign * roundest(below, edge);
      const test = limitTest(sign, limit, unit);
      yield {
        test,
        says: conditionText(test),
        constants: [/\p{Sc}/u.test(unit) ? quantityText({ value: limit, unit }) : `${limit}`],
        holds: (request) => read(request) * sign > limit * sign,
        triggers: [],
        excerpts: [unit, `${named ?? ''}`],
      };
    }
  }
}

export function limitTest(sign: number, limit: number, unit = ''): RequestCondition {
  const side = sign > 0 ? { moreThan: limit } : { lessThan: limit };
  return unit ? { ...side, unit } : side;
}

/** A bare number is often an id. A few ids fall on either side of a limit by chance, and long ones by their length. */
const mayBeIds = (ours: readonly number[], theirs: readonly number[]): boolean =>
  Math.min(ours.length, theirs.length) < 4 || [...ours, ...theirs].some((value) => value >= 1e6);

/** People set limits at round numbers: the roundest that is at least `low` and under `high`. */
function roundest(low: number, high: number): number {
  for (let power = 10 ** 9; power >= 1; power /= 10) {
    for (const step of [power, power / 2]) {
      const value = Math.ceil(low / step) * step;
      if (value < high) return value;
    }
  }
  return low;
}

function* wording(phrases: readonly string[]): Iterable<Condition> {
  if (phrases.length === 0) return;
  const test = { mentions: phrases };
  yield {
    test,
    says: conditionText(test),
    constants: phrases,
    holds: (request) => phrases.some((phrase) => mentions(request, phrase)),
    triggers: phrases,
    excerpts: [],
  };
}

/** A few phrases that between them cover `yes`, each in at least two of those and in next to none of `no`. */
export function telltales(yes: readonly string[], no: readonly string[], preferred = ''): string[] {
  const others = no.map((request) => new Set(phrasesOf(request)));
  let left = yes.map((request) => new Set(phrasesOf(request)));
  const candidates = unique(left.flatMap((phrases) => [...phrases])).filter(
    (phrase) => share(others, (phrases) => phrases.has(phrase)) <= 0.05,
  );
  const chosen: string[] = [];
  while (chosen.length < 4) {
    const count = (phrase: string): number => left.filter((phrases) => phrases.has(phrase)).length;
    const phrase = best(
      candidates,
      (one) =>
        count(one) + Number(mentions(preferred, one)) / 2 + one.split(' ').length / 10 + one.length / 1000,
    );
    if (!phrase || count(phrase) < 2) break;
    chosen.push(phrase);
    left = left.filter((phrases) => !phrases.has(phrase));
  }
  return chosen;
}
