import { approved } from '../../core/lesson.js';
import { unique } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import { isSubAgent } from '../../core/trial.js';
import { accounts, readTaxonomy } from '../../learn/taxonomy/index.js';
import { type DatedRun, periodsOf, type Return, returnOf } from '../periods.js';

export interface TypeTimeline {
  id: string;
  name: string;
  /** Its runs in each period, and their share of that period's. */
  counts: number[];
  rates: number[];
  /** When each of its lessons began to reach every attached agent, and when it stopped. Oldest first. */
  events: { lesson: string; version: number; event: 'live' | 'retired'; at: string }[];
  back?: Return;
}

export interface Timeline {
  periods: { from: string; to: string; runs: number }[];
  /** Runs that are left out, since they came with or after the first failure that nobody has diagnosed. */
  unread: number;
  /** Those that are back come first, then the commonest. */
  types: TypeTimeline[];
}

/** The latest so many moments at which a lesson went live each start a period. */
const mostCuts = 4;

/** Each type's rate over time. Runs that nobody has diagnosed yet are left out, or they would look free of every type. */
export async function timeline(store: Store): Promise<Timeline> {
  const [taxonomy, history, diagnoses] = await Promise.all([
    readTaxonomy(store),
    store.lessons.history(),
    store.taxonomy.diagnoses(),
  ]);
  const read = new Set(diagnoses.map(({ trajectory }) => trajectory));
  const runs: DatedRun[] = [];
  let unreadSince: string | undefined;
  for await (const { head, outcome, faults } of accounts(store, taxonomy)) {
    if (isSubAgent(head)) continue;
    const types = unique(faults.flatMap(({ type }) => taxonomy.type(type)?.id ?? []));
    if (outcome === 'failed' && !read.has(head.id) && head.at < (unreadSince ?? 'z')) unreadSince = head.at;
    runs.push({ at: head.at, task: head.taskKey, types });
  }

  const events = history.flatMap(({ id, version, status, type, at }, place) => {
    const before = history[place - 1];
    const isLive = approved.includes(status);
    const wasLive = before?.id === id && approved.includes(before.status);
    const event = isLive ? ('live' as const) : ('retired' as const);
    return isLive === wasLive ? [] : { type: taxonomy.type(type)?.id, lesson: id, version, event, at };
  });
  events.sort((a, b) => a.at.localeCompare(b.at));
  const cuts = events.flatMap(({ type, event, at }) => (type && event === 'live' ? at : []));
  const periods = periodsOf(
    runs.filter(({ at }) => at < (unreadSince ?? 'z')),
    cuts.slice(-mostCuts),
  );
  const seen = taxonomy.current.filter(({ id }) => periods.some(({ counts }) => counts.has(id)));
  const types = seen.map(({ id, name, blame }): TypeTimeline => {
    const counts = periods.map((period) => period.counts.get(id)?.runs ?? 0);
    return {
      id,
      name,
      counts,
      rates: periods.map((period, at) => (counts[at] ?? 0) / period.runs),
      events: events.flatMap(({ type, ...event }) => (type === id ? event : [])),
      back: blame ? undefined : returnOf(id, periods, seen.length),
    };
  });
  const total = ({ counts }: TypeTimeline): number => counts.reduce((sum, count) => sum + count, 0);
  return {
    periods: periods.map(({ from, to, runs }) => ({ from, to, runs })),
    unread: runs.length - periods.reduce((sum, period) => sum + period.runs, 0),
    types: types.sort((a, b) => Number(Boolean(b.back)) - Number(Boolean(a.back)) || total(b) - total(a)),
  };
}
