import { approved } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import { overview, type TypeRow } from './overview.js';
import { extentOf, type Range } from './periods.js';
import { type Sighting, sightingsOf } from './sightings.js';
import { facetTerm } from './terms.js';

export interface TypeToFix extends Omit<TypeRow, 'rates' | 'lessons'> {
  /** Its latest run, and where there is one, a run in which it is the decisive fault. */
  example?: Sighting;
}

export interface TypesToFix {
  /** The most often decisive first. */
  types: TypeToFix[];
  failures: number;
}

const most = { types: 6, runsLookedAt: 10 };

/** Where the verdict or the user is at fault, there is nothing in the agent to fix. */
const isFixable = ({ count, suspected, subAgents, atFault, blame }: TypeRow): boolean =>
  count + suspected + subAgents > 0 &&
  atFault !== 'label' &&
  atFault !== 'user' &&
  blame !== 'reference' &&
  blame !== 'user';

const isTaught = ({ lessons }: TypeRow): boolean => lessons.some(({ status }) => approved.includes(status));

/** The largest types with no approved lesson, and the largest with one, so that an approval takes none off the page. */
export async function typesToFix(store: Store, { range }: { range?: Range } = {}): Promise<TypesToFix> {
  const [{ types, totals }, { since }] = await Promise.all([
    overview(store, { range }),
    extentOf(store, range),
  ]);
  // The sort is stable, so ties stay in the order of their counts.
  const ranked = types.filter(isFixable).sort((a, b) => b.decisive - a.decisive);
  const kept = [true, false].flatMap((taught) =>
    ranked.filter((type) => isTaught(type) === taught).slice(0, most.types),
  );
  const shown = ranked.filter((type) => kept.includes(type));
  return {
    failures: totals.failed,
    types: await Promise.all(
      shown.map(async ({ rates: _rates, lessons: _lessons, ...type }) => ({
        ...type,
        example: await exampleOf(store, type.id, since),
      })),
    ),
  };
}

async function exampleOf(store: Store, type: string, since: string): Promise<Sighting | undefined> {
  const found = await store.catalogue.find([facetTerm('type', type)], { limit: most.runsLookedAt });
  const runs = found.runs.filter(({ at }) => at >= since);
  const run = runs.find(({ outcome, faults }) => outcome === 'failed' && faults[0]?.type === type) ?? runs[0];
  const step = run?.faults.find((fault) => fault.type === type)?.step;
  if (!run || step === undefined) return undefined;
  return (await sightingsOf(store, [{ trajectory: run.id, step }], type))[0];
}
