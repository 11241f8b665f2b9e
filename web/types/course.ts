import type { TypeAnalysis } from '../../src/browse/analysis.js';
import { counted, day, percent, whole } from '../format.js';
import type { Tone } from '../parts/badge.js';
import type { Moment } from '../parts/rate-chart.js';

export const noTrend =
  'There is no trend yet. That takes runs from more than one day, and a run with no time of its own dates from its import.';

export interface Course {
  label: string;
  tone: Tone;
  detail: string;
  /** The lowest is the most urgent. */
  rank: number;
}

const changes = {
  rising: { label: 'Rising', tone: 'bad', rank: 1 },
  new: { label: 'New', tone: 'warn', rank: 2 },
  gone: { label: 'Gone', tone: 'good', rank: 3 },
  falling: { label: 'Falling', tone: 'good', rank: 4 },
} as const;

/** How a type has changed of late, if it has. */
export function courseOf({ back, trend }: Partial<TypeAnalysis> = {}): Course | undefined {
  if (back) {
    const share = ({ hits, total }: typeof back.now): string => percent(hits / total);
    const before = share(back.before);
    const quiet = share(back.quiet);
    const now = share(back.now);
    const detail = `In ${now} of tasks since ${day(back.since)}. It had fallen from ${before} to ${quiet}.`;
    return { label: 'Back', tone: 'bad', rank: 0, detail };
  }
  if (!trend || trend.change === 'unseen') return undefined;
  const { change, inside, outside, significant } = trend;
  const counts = `In ${whole(inside.count)} of ${counted(inside.runs, 'recent run')}, against ${whole(outside.count)} of ${whole(outside.runs)} before`;
  return { ...changes[change], detail: `${counts}${significant ? '.' : ', which could be chance.'}` };
}

export const momentsOf = (events: TypeAnalysis['events'] = []): Moment[] =>
  events.map(({ at, event }) => ({ at, label: event === 'live' ? 'Lesson went live' : 'Lesson withdrawn' }));
