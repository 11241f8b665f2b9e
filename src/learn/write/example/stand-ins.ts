import { isObject, type Json, leavesOf } from '../../../core/json.js';
import { layoutsOf, type Moment, momentsIn, readingsOf, render } from '../../../platform/language/moments.js';
import type { Disguise, Solved } from '../material.js';
import { isRescaled, numberSwapper } from './stand-in-numbers.js';
import { wordSwapper } from './stand-in-words.js';

/** The same request and calls with other days, numbers, names and private words, changed alike on both sides. */
export const disguised = (solved: Solved, disguise: Disguise): Solved =>
  withOtherNumbers(withOtherWords(solved, disguise), disguise);

function withOtherWords(solved: Solved, disguise: Disguise): Solved {
  const values = solved.calls.flatMap((call) => leavesOf(call.arguments));
  const swap = wordSwapper(solved.request, values, disguise);
  const calls = mapValues(solved, (value) => (typeof value === 'string' ? swap(value) : value));
  return { ...solved, request: swap(solved.request), calls };
}

function withOtherNumbers(solved: Solved, disguise: Disguise): Solved {
  const moments = momentsIn(solved.request);
  const isInMoment = (at: number): boolean =>
    moments.some((one) => at >= one.at && at < one.at + one.text.length);
  const leaves = solved.calls.flatMap((call) => leavesOf(call.arguments));
  const others = leaves.filter((leaf) => movedValue(leaf, solved.request) === undefined);
  const numbers = numberSwapper(solved.request, others, isInMoment, disguise);

  const request = moments.reduce(
    (text, moment) => text.replace(moment.text, movedText(moment)),
    numbers.request,
  );
  const swap = (leaf: string | number): Json => {
    const text = movedValue(String(leaf), solved.request) ?? numbers.swap(String(leaf));
    return typeof leaf === 'number' ? Number(text) : text;
  };
  return { ...solved, request, calls: mapValues(solved, swap) };
}

const mapValues = ({ calls }: Solved, swap: (leaf: string | number) => Json): Solved['calls'] =>
  calls.map(({ name, arguments: given }) => ({ name, arguments: mapLeaves(given, swap) }));

/** Whether a value is a date, a time or a number of the request, written another way. */
export const followsFrom = (request: string, value: string): boolean =>
  movedValue(value, request) !== undefined || isRescaled(request, value);

function mapLeaves(value: Json, swap: (leaf: string | number) => Json): Json {
  if (typeof value === 'string' || typeof value === 'number') return swap(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, swap));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mapLeaves(part ?? null, swap)]));
}

/** Another day, after the 12th so that it cannot be taken for a month. */
function moved(moment: Moment): Moment {
  const { day, year } = moment;
  if (!day) return moment;
  const otherDay = day > 12 ? Math.max(day === 14 ? 13 : 14, day - 1) : 13;
  // A year long past is most likely one of birth.
  const otherYear = year && year < 2020 ? (year === 1990 ? 1991 : 1990) : year;
  return { ...moment, day: otherDay, year: otherYear };
}

function movedText(moment: Moment): string {
  const [layout] = moment.day ? layoutsOf(moment.text, moment) : [];
  if (!layout) return moment.text;
  const { day = 0 } = moved(moment);
  const ordinal = (day > 20 && ['', 'st', 'nd', 'rd'][day % 10]) || 'th';
  return render(layout, moved(moment)).replace(/(?<=\d)(?:st|nd|rd|th)/, ordinal);
}

function movedValue(leaf: string, request: string): string | undefined {
  for (const moment of leaf.length <= 32 ? readingsOf(request) : []) {
    const [layout] = layoutsOf(leaf, moment).filter((one) => /\}.*\{/.test(one));
    if (layout) return render(layout, moved(moment));
  }
  return undefined;
}
