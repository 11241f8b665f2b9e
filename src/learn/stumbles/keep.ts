import type { Evidence } from '../../core/lesson.js';
import type { LessonStore, Store } from '../../core/store.js';
import { isUntouched, type Kept, keepLesson, lessonIdFor, withdrawn } from '../write/keep-lessons.js';
import type { Measured } from './measure.js';
import { stumbleType } from './proposals.js';
import { spreadOf, type Waste } from './tally.js';

/** A stumble that recurs across runs. */
export interface RecurringStumble extends Waste {
  id: string;
  name: string;
  /** Absent for a reply that was sent back. */
  tool?: string;
  examples: readonly Evidence[];
  /** The id of its lesson. Null where no mend recurs, or costlier stumbles have taken the places. */
  lesson: string | null;
  /** The failure types that the detectors give the same error. */
  types: readonly string[];
}

export interface ToKeep {
  found: readonly Measured[];
  /** For each failure type that has a lesson, the type that owns it. */
  taughtBy: Readonly<Record<string, string>>;
  /** The most candidates to keep. */
  places: number;
}

export interface KeptStumbles {
  /** The costliest first. */
  recurring: RecurringStumble[];
  kept: Kept[];
  withdrawn: string[];
}

/** Each costs tokens and a person's attention. One that a person has dealt with gives up its place. */
export const mostLessons = 8;
/** A stumble in this share of the runs has nothing to do with the request, so no cue could call its lesson up. */
const shareOfAnyRequest = 0.2;

/** Where code has worked out the rule behind an error, that lesson is the better one, and stands for the stumble's. */
export async function keepLessons(
  { lessons, traces }: Store,
  { found, taughtBy, places }: ToKeep,
): Promise<KeptStumbles> {
  const { passed, failed, unknown } = await traces.count();
  const runs = passed + failed + unknown;
  const kept: Kept[] = [];
  const recurring: RecurringStumble[] = [];
  for (const { draft, check, kind: _kind, says: _says, checks: _checks, ...stumble } of found) {
    const owner = stumble.types.map((type) => taughtBy[type]).find(Boolean);
    const isStored = (await lessons.versions(stumble.id)).length > 0;
    const hasRoom = kept.filter(({ change }) => change !== 'spared').length < places;
    const isKept = draft && !owner && (hasRoom || (isStored && !(await isUntouched(lessons, stumble))));
    const always = spreadOf(stumble) >= shareOfAnyRequest * runs || undefined;
    if (isKept)
      kept.push(await keepLesson(lessons, { ...draft, check, always, type: stumbleType }, stumble.id));
    recurring.push({ ...stumble, lesson: owner ? lessonIdFor(owner) : isKept ? stumble.id : null });
  }
  return { recurring, kept, withdrawn: await withdrawnBut(lessons, kept) };
}

async function withdrawnBut(lessons: LessonStore, kept: readonly Kept[]): Promise<string[]> {
  const ids: string[] = [];
  for (const lesson of await lessons.list(['candidate'])) {
    const isGone = lesson.type === stumbleType && !kept.some((one) => one.lesson.id === lesson.id);
    if (isGone && (await isUntouched(lessons, lesson))) ids.push((await lessons.edit(lesson, withdrawn)).id);
  }
  return ids;
}
