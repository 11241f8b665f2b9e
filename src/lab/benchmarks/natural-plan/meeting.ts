import { z } from 'zod';
import type { Verdict } from '../../../core/trial.js';
import { verdictFrom } from '../requirements.js';
import { common, type Puzzle, readable } from './puzzle.js';

const friend = z.tuple([z.string(), z.string(), z.string(), z.number()]);
const record = common.extend({
  constraints: z.tuple([z.tuple([z.string(), z.string()])], friend),
  dist_matrix: z.record(z.string(), z.record(z.string(), z.number())),
});

type City = z.output<typeof record>;

export const meeting: Puzzle = {
  name: 'natural-plan-meeting',
  stem: 'meeting_planning',
  lead: 'You are visiting',
  usual: { reply: 290 },
  example: record.transform((city) => ({ ...city, judge: (output: string) => judge(city, output) })),
};

const rules = {
  form: readable,
  route: 'listed routes only',
  clock: 'no waiting for a time that has come',
  once: 'each friend once',
  place: "meetings at the friend's place",
  hours: "meetings within the friend's hours",
};

/** `now` is in minutes from midnight. */
interface Day {
  place: string;
  now: number;
  met: string[];
}

type Breach = [rule: keyof typeof rules, complaint: string];

/** A breach ends the day and keeps the meetings so far, so a plan that breaks a rule late enough passes. */
function judge(city: City, output: string): Verdict {
  const { met, breach: [broken, complaint] = [] } = follow(city, output);
  const best = follow(city, city.golden_plan).met;
  const isUnread = broken === 'form' && met === 0;
  const complaints = Object.entries(rules).map(([rule, name]) => [
    name,
    rule === broken ? complaint : isUnread && null,
  ]);
  const tooFew = met < best && (broken ? null : `It meets ${met}, and more can be met.`);
  return verdictFrom(
    { ...Object.fromEntries(complaints), 'as many friends as possible': tooFew },
    met === best,
  );
}

function follow(city: City, plan: string): { met: number; breach?: Breach } {
  const [place, time] = city.constraints[0];
  const day: Day = { place, now: minutesOf(time), met: [] };
  const steps = plan
    .replace(/^.*?SOLUTION:/s, '')
    .split('.')
    .map((step) => step.trim())
    .filter(Boolean);
  if (steps.length === 0) return { met: 0, breach: ['form', 'There is no plan.'] };
  for (const step of steps) {
    const breach = take(step, day, city);
    if (breach) return { met: day.met.length, breach };
  }
  return { met: day.met.length };
}

/** The times that a plan states for a journey or a meeting are not read. */
function take(step: string, day: Day, city: City): Breach | undefined {
  if (step.startsWith('You start')) return undefined;
  const [, verb, rest = ''] = /^You (travel to|wait until|meet) (.*)/s.exec(step) ?? [];
  if (verb === 'meet') return meet(rest.split(' for')[0]?.trim(), day, city);
  if (verb === 'travel to') {
    const place = rest.split(' in')[0]?.trim() ?? '';
    const minutes = city.dist_matrix[day.place]?.[place];
    if (typeof minutes !== 'number') return ['route', `No route from ${day.place} to ${place} is listed.`];
    Object.assign(day, { place, now: day.now + minutes });
    return undefined;
  }
  const until = verb ? minutesOf(rest) : Number.NaN;
  if (Number.isNaN(until)) return ['form', `This is no step of a plan: "${step.slice(0, 80)}".`];
  if (until <= day.now) return ['clock', `It waits until ${rest} when it is already ${clockOf(day.now)}.`];
  day.now = until;
  return undefined;
}

function meet(name: string | undefined, day: Day, { constraints: [, ...friends] }: City): Breach | undefined {
  const found = friends.findLast(([other]) => other === name);
  if (!found) return ['form', `"${name}" is none of the friends.`];
  const [who, place, hours, minutes] = found;
  const [from = 0, until = 0] = hours.split(' to ').map(minutesOf);
  if (day.met.includes(who)) return ['once', `${who} is met twice.`];
  if (day.place !== place) return ['place', `${who} is at ${place}, not at ${day.place}.`];
  if (day.now < from || day.now + minutes > until)
    return ['hours', `${minutes} minutes from ${clockOf(day.now)} do not fit the hours of ${who}, ${hours}.`];
  day.met.push(who);
  day.now += minutes;
  return undefined;
}

/** Not a number, unless it is written as `3:45PM`. */
function minutesOf(time: string): number {
  const [, hour, minute, half = ''] = /^(1[0-2]|0?[1-9]):([0-5]?\d)([ap])m$/i.exec(time.trim()) ?? [];
  return ((Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)) * 60 + Number(minute);
}

function clockOf(minutes: number): string {
  const hour = Math.floor(minutes / 60) % 24;
  return `${hour % 12 || 12}:${`${minutes % 60}`.padStart(2, '0')}${hour < 12 ? 'AM' : 'PM'}`;
}
