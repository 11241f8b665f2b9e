import { z } from 'zod';
import type { Verdict } from '../../../core/trial.js';
import { type Complaint, firstOf, notChecked, verdictFrom } from '../requirements.js';
import { common, type Puzzle, readable } from './puzzle.js';

/** In hours from midnight. */
interface Slot {
  day: string;
  start: number;
  end: number;
}

interface Week {
  /** The task's lines, with no worked example. */
  lines: string[];
  hours: number;
  golden: Slot | undefined;
}

export const calendar: Puzzle = {
  name: 'natural-plan-calendar',
  stem: 'calendar_scheduling',
  lead: 'TASK:',
  usual: { reply: 50 },
  example: common.extend({ duration: z.coerce.number() }).transform(({ duration: hours, ...rest }) => {
    const lines = rest.prompt_0shot.split('TASK:').at(-1)?.trim().split('\n') ?? [];
    return {
      ...rest,
      judge: (output: string) => judge({ lines, hours, golden: slotIn(rest.golden_plan) }, output),
    };
  }),
};

const weekdays = /\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b/g;

const rules: Record<string, (slot: Slot, week: Week) => Complaint> = {
  'the length of the meeting': ({ start, end }, { hours }) =>
    end - start !== hours && `It lasts ${(end - start) * 60} minutes, not ${hours * 60}.`,

  'working days and hours': ({ day, start, end }, { lines: [task = ''] }) => {
    const [from = 0, until = 24] = task.match(/\d+:\d+/g)?.map(hourOf) ?? [];
    const isInside = task.match(weekdays)?.includes(day) && start >= from && end <= until;
    return !isInside && 'It lies outside the days or the hours that the task gives.';
  },

  'everyone is free': (slot, { lines }) =>
    firstOf(lines, (line) => {
      const [, times = ''] = new RegExp(`${slot.day} during ([\\d:, to]+)`).exec(line) ?? [];
      const clash = times.split(',').find((range) => overlaps(slot, ...range.split(' to ').map(hourOf)));
      return clash && `${line.split(' ')[0]} is busy on ${slot.day} from ${clash.trim()}.`;
    }),

  "people's preferences": ({ day, start, end }, { lines }) => {
    const wishes = lines.find((line) => line.includes('Find a time')) ?? '';
    const ranges = [...wishes.matchAll(new RegExp(`\\b${day}(?: (before|after) (\\d+:\\d+))?\\.`, 'g'))];
    return firstOf(ranges, ([wish, side, time = '']) => {
      const isHit = !side || (side === 'before' ? start < hourOf(time) : end > hourOf(time));
      return isHit && `Someone would rather not meet on ${wish}`;
    });
  },
};

const earliest = 'the earliest time, where that is asked';

function judge(week: Week, output: string): Verdict {
  const slot = slotIn(output);
  if (!slot) {
    const complaint = 'It names no time in the form "Monday, 9:00 - 9:30".';
    return verdictFrom({ [readable]: complaint, ...notChecked([...Object.keys(rules), earliest]) });
  }
  const { day, start, end } = week.golden ?? {};
  const passed = slot.day === day && slot.start === start && slot.end === end;
  const complaints = Object.entries(rules).map(([name, rule]) => [name, rule(slot, week)] as const);
  // The data set spells the word without its second e.
  const isLate = !passed && week.lines.some((line) => /earlie?st/.test(line));
  const lateness =
    isLate && (complaints.some(([, complaint]) => complaint) ? null : 'An earlier time is free.');
  return verdictFrom({ [readable]: false, ...Object.fromEntries(complaints), [earliest]: lateness }, passed);
}

const overlaps = ({ start, end }: Slot, ...[from = 0, until = 0]: number[]): boolean =>
  start < until && end > from;

/** As in the official scorer, minutes other than 30 count as none. */
function hourOf(time: string): number {
  const [hour, minute] = time.trim().split(':');
  return Number(hour) + (minute === '30' ? 0.5 : 0);
}

function slotIn(text: string): Slot | undefined {
  const [, day, start = '', end = ''] = /(?<![A-Za-z])([A-Za-z]+), (\d+:\d+) - (\d+:\d+)/.exec(text) ?? [];
  return day ? { day, start: hourOf(start), end: hourOf(end) } : undefined;
}
