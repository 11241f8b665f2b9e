import { conductOf, type Lesson } from '../../core/lesson.js';
import type { Decision, Draw } from '../../core/proof.js';
import type { Store } from '../../core/store.js';
import { examplesId } from '../examples/index.js';
import { LiveExperiment, type Unit } from './experiment.js';
import { promotable } from './sequential-test.js';

export interface Standing {
  experiment: LiveExperiment;
  decision: Decision;
  held?: string;
}

export interface LiveStandings {
  lessons: (Standing & { lesson: Lesson })[];
  /** Conversations that got every lesson that fitted them, against those that got none. */
  together?: Standing;
  /** Conversations that got examples, against those from which they were withheld. */
  examples?: Standing;
}

type Dated = Unit & { at: string; trajectory: string };

/** What the holdout shows so far. It changes nothing. */
export async function liveStandings(store: Pick<Store, 'lessons' | 'proofs'>): Promise<LiveStandings> {
  const byLesson = new Map<string, { lesson?: Lesson; since: number; units: Dated[] }>();
  const all: Dated[] = [];
  const ofExamples: Dated[] = [];
  for await (const draws of byConversation(store.proofs.draws())) {
    all.push(unitOf(draws));
    for (const draw of draws) {
      if (draw.lesson === examplesId) ofExamples.push(unitOf([draw]));
      const entry = byLesson.get(draw.lesson) ?? {
        ...presentWording(await store.lessons.versions(draw.lesson)),
        units: [],
      };
      byLesson.set(draw.lesson, entry);
      if (draw.version >= entry.since) entry.units.push(unitOf([draw]));
    }
  }
  const tested = [...byLesson.values()].flatMap(({ lesson, units }) =>
    lesson && units.length > 0 ? { lesson, experiment: experimentOn(units) } : [],
  );
  return {
    lessons: decided(tested).sort((a, b) => (a.lesson.id < b.lesson.id ? -1 : 1)),
    together: standingOn(all),
    examples: standingOn(ofExamples),
  };
}

const standingOn = (units: Dated[]): Standing | undefined =>
  units.length > 0 ? decided([{ experiment: experimentOn(units) }])[0] : undefined;

/** Harm needs no correction for the number of lessons: retiring a useless one costs nothing. */
export function decided<Entry extends Pick<Standing, 'experiment'>>(
  entries: readonly Entry[],
): (Entry & Standing)[] {
  const helps = promotable(entries.map(({ experiment }) => experiment.test.p));
  return entries.map((entry, at) => {
    if (!helps[at]) return { ...entry, decision: entry.experiment.test.standing() };
    if (entry.experiment.counts().bias !== 'likely') return { ...entry, decision: 'helps' };
    return {
      ...entry,
      decision: 'open',
      held: 'One side of the holdout is missing outcomes more often than the other.',
    };
  });
}

/** A change of status keeps the evidence. New words or a new check start afresh, and so does a lesson that comes out of retirement. */
function presentWording(versions: readonly Lesson[]): { lesson?: Lesson; since: number } {
  const lesson = versions.at(-1);
  if (!lesson) return { since: Infinity };
  const lastInUse = versions.findLastIndex(({ status }) => status !== 'retired');
  const before = versions.findLast(
    (one, at) => conductOf(one) !== conductOf(lesson) || (one.status === 'retired' && at < lastInUse),
  );
  return { lesson, since: (before?.version ?? 0) + 1 };
}

function unitOf(draws: readonly Draw[]): Dated {
  const { at, trajectory, passed, shown } = draws[0] as Draw;
  const chance = (of: (draw: Draw) => number): number => draws.reduce((all, draw) => all * of(draw), 1);
  return {
    at,
    trajectory,
    passed,
    side: draws.some((draw) => draw.shown !== shown) ? undefined : shown ? 'with' : 'without',
    chances: {
      with: chance(({ probability }) => probability),
      without: chance(({ probability }) => 1 - probability),
    },
  };
}

function experimentOn(units: Dated[]): LiveExperiment {
  const experiment = new LiveExperiment();
  // The sort is stable, so equal times stay in the order of the ids, which says nothing.
  for (const unit of units.sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at))) experiment.add(unit);
  return experiment;
}

/** Of two versions of a lesson in one conversation, the first. */
async function* byConversation(draws: AsyncIterable<Draw>): AsyncIterable<Draw[]> {
  let group: Draw[] = [];
  for await (const draw of draws) {
    if (group[0] && group[0].trajectory !== draw.trajectory) {
      yield group;
      group = [];
    }
    if (group.at(-1)?.lesson !== draw.lesson) group.push(draw);
  }
  if (group.length > 0) yield group;
}
