import { type Grain, grains, startOf, type Tally } from '../core/catalogue.js';
import type { Store } from '../core/store.js';
import { type Interval, wilson } from '../platform/statistics/wilson.js';
import { typeKey } from './entry.js';

const hour = 3_600_000;
const day = 24 * hour;

export const ranges = { '24h': day, '7d': 7 * day, '30d': 30 * day, '90d': 90 * day };
export type Range = keyof typeof ranges;

/** The longest span that each grain is used for, which keeps a chart to about 120 periods. */
const reaches: [Grain, number][] = [
  ['minute', 2 * hour],
  ['hour', 4 * day],
  ['day', 120 * day],
];

/** `undiagnosed` and `unexplained` are among the failed. The interval is of the pass rate among the judged. */
export interface Outcomes extends Interval {
  passed: number;
  failed: number;
  unknown: number;
  undiagnosed: number;
  unexplained: number;
  /** Passes and failures that are only a model's opinion. */
  modelJudged: number;
  /** They are parts of runs, and in no other count. */
  subAgents: number;
}

export interface Period extends Outcomes {
  /** ISO 8601. */
  start: string;
}

type Tallied = { period: string; tally: Tally };

/** Within a day, a rate follows the order in which the tasks were run more than any change in the agent. */
export const isOneBatch = (from = '', to = ''): boolean => !(Date.parse(to) - Date.parse(from) >= day);

/** A trend takes so many periods with so many runs each. */
const leastTrend = { periods: 2, runs: 5 };

/** A range begins with the whole of the period that holds its start. With none, `since` is empty. */
export async function extentOf(
  { catalogue }: Store,
  range?: Range,
): Promise<{ grain: Grain; since: string; isOneBatch: boolean }> {
  const { from = '', to = '' } = (await catalogue.span()) ?? {};
  const length = Math.min(Date.parse(to) - Date.parse(from), range ? ranges[range] : Infinity);
  const [grain] = reaches.find(([, reach]) => length <= reach) ?? ['month' as const];
  const start = range && new Date(Date.now() - ranges[range]).toISOString();
  return {
    grain,
    since: start ? startOf(start.slice(0, grains[grain])) : '',
    isOneBatch: isOneBatch(from, to),
  };
}

export async function talliesIn(
  store: Store,
  range?: Range,
): Promise<{ grain: Grain; since: string; tallies: Tallied[]; hasTrend: boolean }> {
  const { grain, since, isOneBatch } = await extentOf(store, range);
  const tallies = await store.catalogue.tallies(grain, since);
  const full = tallies.filter(({ tally }) => runsIn(tally) >= leastTrend.runs);
  return { grain, since, tallies, hasTrend: !isOneBatch && full.length >= leastTrend.periods };
}

const runsIn = ({ passed = 0, failed = 0, unknown = 0 }: Tally): number => passed + failed + unknown;

export function sumOf(tallies: readonly Tally[]): Tally {
  const total: Record<string, number> = {};
  for (const tally of tallies) for (const key in tally) total[key] = (total[key] ?? 0) + (tally[key] ?? 0);
  return total;
}

export function outcomesOf(tally: Tally = {}): Outcomes {
  const { passed = 0, failed = 0, unknown = 0, undiagnosed = 0, unexplained = 0 } = tally;
  const { modelJudged = 0, subAgents = 0 } = tally;
  const counts = { passed, failed, unknown, undiagnosed, unexplained, modelJudged, subAgents };
  return { ...counts, ...wilson(passed, passed + failed) };
}

export function periodOf({ period, tally }: Tallied): Period {
  return { start: startOf(period), ...outcomesOf(tally) };
}

/**
 * The share of runs that have the type. Failures that nobody has diagnosed yet would look free of it, so they
 * are taken to be like the rest. Null where there is no rest.
 */
export function typeRate(tally: Tally, type: string): number | null {
  const { failed = 0, undiagnosed = 0 } = tally;
  if (runsIn(tally) === 0 || (undiagnosed > 0 && undiagnosed === failed)) return null;
  const count = tally[typeKey('count', type)] ?? 0;
  const expected = count && (count * failed) / (failed - undiagnosed);
  return (expected + (tally[typeKey('suspected', type)] ?? 0)) / runsIn(tally);
}
