import { fingerprint } from '../../core/json.js';
import type { Lesson } from '../../core/lesson.js';
import type { LiveProof } from '../../core/proof.js';
import type { Store } from '../../core/store.js';
import { actOn, statusAfter } from './act-on.js';
import { liveStandings, type Standing } from './experiments.js';
import { latestRuns, setUpOf } from './set-up.js';

export type Effect = Omit<LiveProof, 'id' | 'lessons' | 'at' | 'setUp'>;

/** With fewer outcomes than this on a side, the difference so far says nothing of how many are needed. */
const fewestForEstimate = 10;

/** `among` is the number of lessons under test. */
export function effectOf({ experiment, decision, held }: Standing, among: number): Effect {
  const { test, difference } = experiment;
  const counts = experiment.counts();
  const canEstimate = Math.min(counts.outcomes.with, counts.outcomes.without) >= fewestForEstimate;
  const needed = decision === 'open' && !held && canEstimate ? test.stillNeeded(among) : null;
  return {
    way: 'live',
    decision,
    held,
    lift: test.lift(difference),
    p: test.p,
    needed,
    ...counts,
  };
}

/** Retires the lessons that harm live traffic and promotes those that help. Gives them as they now are. */
export async function reviewLive(store: Pick<Store, 'lessons' | 'proofs' | 'traces'>): Promise<Lesson[]> {
  const { lessons } = await liveStandings(store);
  const due = lessons.filter((standing) => statusAfter(standing, standing.lesson));
  if (due.length === 0) return [];
  const setUp = setUpOf(await latestRuns(store));
  const changed: Lesson[] = [];
  for (const standing of due) {
    const { id, version } = standing.lesson;
    await actOn(store, {
      id: fingerprint(['live', id, version], 12),
      lessons: [{ id, version }],
      at: new Date().toISOString(),
      setUp,
      ...effectOf(standing, lessons.length),
    });
    changed.push(...(await store.lessons.versions(id)).slice(-1));
  }
  return changed;
}
