import { z } from 'zod';
import type { Verdict } from '../../../core/trial.js';
import { type Complaint, firstOf, notChecked, verdictFrom } from '../requirements.js';
import { common, type Puzzle, readable } from './puzzle.js';

/** The day of a flight counts for both of its cities. */
interface Stay {
  city: string;
  first: number;
  last: number;
}

interface Trip {
  prompt: string;
  /** In the order of the golden plan. */
  wanted: { city: string; days: number }[];
}

const starred = z.string().transform((text) => text.split('**').filter(Boolean));

export const trip: Puzzle = {
  name: 'natural-plan-trip',
  stem: 'trip_planning',
  lead: 'TASK:',
  usual: { reply: 260 },
  example: common
    .extend({ cities: starred, durations: starred })
    .transform(({ cities, durations, ...rest }) => {
      const wanted = cities.map((city, at) => ({ city, days: Number(durations[at]) }));
      return { ...rest, judge: (output: string) => judge({ prompt: rest.prompt_0shot, wanted }, output) };
    }),
};

const daysOf = ({ first, last }: Stay): number => last - first + 1;

const rules: Record<string, (stays: readonly Stay[], trip: Trip) => Complaint> = {
  'every city once': (stays, { wanted }) =>
    firstOf(alphabetical(wanted), ({ city }) => {
      const visits = stays.filter((stay) => stay.city === city).length;
      return visits !== 1 && `${city} is visited ${visits} times.`;
    }) ??
    firstOf(stays, ({ city }) => !wanted.some((one) => one.city === city) && `${city} is not on the list.`),

  'the days in each city': (stays, { wanted }) =>
    firstOf(stays, (stay) => {
      const days = wanted.find(({ city }) => city === stay.city)?.days ?? daysOf(stay);
      return (
        daysOf(stay) !== days &&
        `${stay.city} gets ${daysOf(stay)} days, not ${days}. The day of a flight counts for both cities.`
      );
    }),

  'the length of the trip': (stays, { wanted }) => {
    const total = wanted.reduce((sum, { days }) => sum + days - 1, 1);
    return stays.at(-1)?.last !== total && `It ends on day ${stays.at(-1)?.last}, not ${total}.`;
  },

  'direct flights only': (stays, { prompt }) => {
    const listed = new Set(
      prompt
        .split('direct flights:')
        .at(-1)
        ?.split(/[,.\n]/)
        .map((pair) => pair.trim()),
    );
    return firstOf(stays.slice(1), ({ city: to }, at) => {
      const from = stays[at]?.city;
      const ways = [`${from} and ${to}`, `${to} and ${from}`, `from ${from} to ${to}`];
      return !ways.some((way) => listed.has(way)) && `There is no direct flight from ${from} to ${to}.`;
    });
  },

  'events on their days': (stays, { prompt, wanted }) =>
    firstOf(prompt.split(/[.\n]/), (sentence) => {
      const [first = 0, last] = [...sentence.matchAll(/\bday (\d+)/g)].map(([, day]) => Number(day));
      const city = wanted.find((one) => sentence.split(/[\s,]+/).includes(one.city))?.city;
      if (!city || !last) return false;
      const isThere = stays.some((stay) => stay.city === city && stay.first <= first && stay.last >= last);
      return !isThere && `Days ${first} to ${last} have to be spent in ${city}.`;
    }),
};

/** Feedback that followed the key's order would give it away. */
const alphabetical = (wanted: Trip['wanted']): Trip['wanted'] =>
  wanted.toSorted((a, b) => (a.city < b.city ? -1 : 1));

function judge(trip: Trip, output: string): Verdict {
  const stays = staysIn(output);
  if (stays.length === 0)
    return verdictFrom({
      [readable]: 'The plan needs its ranges of days and its flights.',
      ...notChecked(Object.keys(rules)),
    });
  const passed = trip.wanted.every(
    ({ city, days }, at) => stays[at]?.city === city && daysOf(stays[at]) === days,
  );
  const complaints = Object.entries(rules).map(([name, rule]) => [name, rule(stays, trip)]);
  return verdictFrom({ [readable]: false, ...Object.fromEntries(complaints) }, passed);
}

/** As the official scorer reads a plan: by its flights, and the end of its last range of days. */
function staysIn(output: string): Stay[] {
  const flights: { day: number; from: string; to: string }[] = [];
  let total: string | undefined;
  let end: number | undefined;
  for (const line of output.split('\n')) {
    total = /European cities for (\d+) days/.exec(line)?.[1] ?? total;
    const until = /\d-(\d+)/.exec(line)?.[1];
    if (until) end = Number(until);
    if (until && end === Number(total)) break;
    const [, day, from = '', to = ''] = /^.*Day (\d+).*from (\w+) to (\w+)/s.exec(line) ?? [];
    if (day) flights.push({ day: Number(day), from, to });
  }
  if (end === undefined || !flights[0]) return [];
  const days = flights.map(({ day }) => day);
  return [flights[0].from, ...flights.map(({ to }) => to)].map((city, at) => ({
    city,
    first: days[at - 1] ?? 1,
    last: days[at] ?? end,
  }));
}
