import type { Spend } from '../core/experiment.js';
import { fingerprint } from '../core/json.js';
import type { Reach } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import { listTaxonomy } from '../learn/taxonomy/list.js';
import type { Trend } from '../learn/taxonomy/trends.js';
import { type LiveEffects, liveEffects } from '../prove/live/effects.js';
import { type TypeTimeline, timeline } from '../prove/live/timeline.js';
import { isOneBatch } from './periods.js';

export interface TypeAnalysis extends Partial<Pick<TypeTimeline, 'events' | 'back'>> {
  id: string;
  tasks: number;
  /** In the runs from `since` on, against those before. */
  trend?: Trend;
}

/** What takes every run to work out: the tests of what is new, rising, back or helping, and the spend. */
export interface Analysis {
  /** Absent where the runs are all of one day. */
  since?: string;
  types: TypeAnalysis[];
  effects: LiveEffects;
  reach: Reach[];
  spending: Spend[];
}

const week = 7 * 24 * 3_600_000;

export async function analyse(store: Store, { signal }: { signal?: AbortSignal } = {}): Promise<Analysis> {
  const { periods, unread, types: timelines } = await timeline(store);
  signal?.throwIfAborted();
  const since = recentPart(periods[0]?.from, periods.at(-1)?.to);
  const { types, trends } = await listTaxonomy(store, { since });
  signal?.throwIfAborted();
  // Failures that nobody has diagnosed yet make every type look rarer than it is.
  const changes = trends?.changes.filter(
    ({ change }) => unread === 0 || change === 'new' || change === 'rising',
  );
  return {
    since,
    types: types.map(({ id, tasks }) => {
      const { events, back } = timelines.find((one) => one.id === id) ?? {};
      return { id, tasks, events, back, trend: changes?.find(({ type }) => type === id) };
    }),
    effects: await liveEffects(store),
    reach: await store.lessons.reach(),
    spending: await store.experiments.spending(),
  };
}

/** The start of the last week, or of the last quarter of a shorter span. */
function recentPart(from = '', to = ''): string | undefined {
  const length = Date.parse(to) - Date.parse(from);
  return isOneBatch(from, to)
    ? undefined
    : new Date(Date.parse(to) - Math.min(week, length / 4)).toISOString();
}

/** Changes with the counts, the types and the lessons, and is quick to find. */
export async function basisOf({ catalogue, taxonomy }: Store): Promise<string> {
  return fingerprint(
    await Promise.all([catalogue.tallies('all'), catalogue.lessonCounts(), taxonomy.types()]),
  );
}
