import { level } from '../platform/statistics/betting.js';
import { fisher, type Proportion } from '../platform/statistics/fisher.js';

export interface DatedRun {
  /** ISO 8601, in UTC. */
  at: string;
  task: string;
  types: readonly string[];
}

export interface Period {
  /** When its first and its last run began. */
  from: string;
  to: string;
  runs: number;
  tasks: number;
  /** By type: its runs, and the same with each task weighing 1 in all. */
  counts: Map<string, { runs: number; tasks: number }>;
}

const mostPeriods = 12;
const fewestRuns = 10;

/** Periods of about as many runs each. A new one also starts at each of `moments`, and never between runs of the same time. */
export function periodsOf(runs: readonly DatedRun[], moments: readonly string[] = []): Period[] {
  const size = Math.max(fewestRuns, Math.ceil(runs.length / mostPeriods));
  const groups: DatedRun[][] = [];
  for (const run of runs.toSorted((a, b) => Number(a.at > b.at) - Number(a.at < b.at))) {
    const open = groups.at(-1) ?? [];
    const last = open.at(-1)?.at;
    const isCut =
      last === undefined ||
      (last < run.at && (open.length >= size || moments.some((at) => last < at && at <= run.at)));
    if (isCut) groups.push([run]);
    else open.push(run);
  }
  return groups.map((group) => {
    const trials = new Map<string, number>();
    for (const { task } of group) trials.set(task, (trials.get(task) ?? 0) + 1);
    const counts: Period['counts'] = new Map();
    for (const { task, types } of group) {
      for (const type of types) {
        const sum = counts.get(type) ?? { runs: 0, tasks: 0 };
        counts.set(type, { runs: sum.runs + 1, tasks: sum.tasks + 1 / (trials.get(task) ?? 1) });
      }
    }
    return {
      from: group[0]?.at ?? '',
      to: group.at(-1)?.at ?? '',
      runs: group.length,
      tasks: trials.size,
      counts,
    };
  });
}

/** Tasks with the type, in three spans of time that follow each other and end now. */
export interface Return {
  since: string;
  before: Proportion;
  quiet: Proportion;
  now: Proportion;
}

/**
 * A type is back when it fell to half or less and then rose again, each by more than chance. The bar is raised
 * for every way of cutting the periods in three, and for the number of types.
 */
export function returnOf(type: string, periods: readonly Period[], types: number): Return | undefined {
  // Parts of a task are rounded toward no difference.
  const span = (from: number, to: number, round: (hits: number) => number): Proportion => {
    const some = periods.slice(from, to);
    const hits = some.reduce((sum, { counts }) => sum + (counts.get(type)?.tasks ?? 0), 0);
    return { hits: round(Number(hits.toFixed(6))), total: some.reduce((sum, { tasks }) => sum + tasks, 0) };
  };
  const chance = (high: Proportion, low: Proportion): number =>
    high.hits * low.total >= 2 * low.hits * high.total ? fisher(high, low) : 1;
  const { length } = periods;
  let best = {
    p: level / ((types * (length - 1) * (length - 2)) / 2),
    found: undefined as Return | undefined,
  };
  for (let fall = 1; fall < length - 1; fall++) {
    for (let rise = fall + 1; rise < length; rise++) {
      const before = span(0, fall, Math.floor);
      const quiet = span(fall, rise, Math.ceil);
      const now = span(rise, length, Math.floor);
      const p = Math.max(chance(before, quiet), chance(now, quiet));
      if (p < best.p) best = { p, found: { since: periods[rise]?.from ?? '', before, quiet, now } };
    }
  }
  // It may have come back and been fixed again.
  const { found } = best;
  const later = periods.findIndex(({ from }) => from === found?.since) + 1;
  const hasGone = (at: number): boolean =>
    chance(span(later - 1, at, Math.floor), span(at, length, Math.ceil)) < level / length;
  return found && !periods.some((_, at) => at >= later && hasGone(at)) ? found : undefined;
}
