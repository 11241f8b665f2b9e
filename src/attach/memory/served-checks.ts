import type { Lesson } from '../../core/lesson.js';
import { CheckSet, noChecks } from '../watch/check-set.js';

/** Reading the lessons takes longer the more there are, so they are read less often. */
const keptMs = { forEachLesson: 5, most: 10_000 };

/** Gives the checks that are in force. While `list` gives nothing, as when the store is down, the last known go on. */
export function servedChecks(list: () => Promise<Lesson[] | undefined>): () => Promise<CheckSet> {
  let set = noChecks;
  let reading: Promise<CheckSet> | undefined;
  let keptUntil = 0;

  async function read(): Promise<CheckSet> {
    const lessons = await list();
    if (lessons) set = new CheckSet(lessons, set);
    keptUntil = performance.now() + Math.min(keptMs.most, keptMs.forEachLesson * (lessons?.length ?? 0));
    reading = undefined;
    return set;
  }
  return async () => {
    if (performance.now() >= keptUntil) reading ??= read();
    return reading ?? set;
  };
}
