import type { Grain } from '../core/catalogue.js';
import { uniqueBy } from '../core/lists.js';
import type { Store } from '../core/store.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { type ListedLesson, listed } from './lessons.js';
import { countedType, type TypeRow } from './overview.js';
import { type Outcomes, outcomesOf, type Period, periodOf, type Range, sumOf, talliesIn } from './periods.js';
import { lessonsFor } from './show-run.js';
import { type Sighting, sightingsOf } from './sightings.js';
import { facetTerm } from './terms.js';

export interface TypeView extends Omit<TypeRow, 'lessons'> {
  grain: Grain;
  totals: Outcomes;
  periods: Period[];
  hasTrend: boolean;
  /** The latest, each from another task. */
  examples: Sighting[];
  lessons: ListedLesson[];
  /** The names of the types that were merged into it. */
  merged: string[];
}

const mostExamples = 5;

/** An id that was merged away leads to what it became. */
export async function typeView(
  store: Store,
  id: string,
  { range }: { range?: Range } = {},
): Promise<TypeView | undefined> {
  const taxonomy = await readTaxonomy(store);
  const type = taxonomy.type(id);
  if (!type) return undefined;
  const [{ grain, since, tallies, hasTrend }, { runs }, lessons, all] = await Promise.all([
    talliesIn(store, range),
    store.catalogue.find([facetTerm('type', type.id)], { limit: 10 * mostExamples }),
    lessonsFor(store, taxonomy, [type.id]),
    store.taxonomy.types(),
  ]);
  const cited = uniqueBy(
    runs.filter(({ at }) => at >= since),
    (run) => run.task ?? run.id,
  )
    .slice(0, mostExamples)
    .map((run) => ({
      trajectory: run.id,
      step: run.faults.find((fault) => fault.type === type.id)?.step ?? 0,
    }));
  const periods = tallies.map(({ tally }) => tally);
  const total = sumOf(periods);
  return {
    ...countedType(type, total, periods),
    grain,
    totals: outcomesOf(total),
    periods: tallies.map(periodOf),
    hasTrend,
    examples: await sightingsOf(store, cited, type.id),
    lessons: await listed(store, lessons),
    merged: all.flatMap((other) => (other.mergedInto && taxonomy.type(other.id) === type ? other.name : [])),
  };
}
