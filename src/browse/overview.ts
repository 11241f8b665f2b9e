import type { Grain, Listing, Tally } from '../core/catalogue.js';
import type { Lesson } from '../core/lesson.js';
import { inUse } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import type { FailureType } from '../core/taxonomy.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { typeKey } from './entry.js';
import {
  type Outcomes,
  outcomesOf,
  type Period,
  periodOf,
  type Range,
  sumOf,
  talliesIn,
  typeRate,
} from './periods.js';
import { facetTerm } from './terms.js';

export interface TypeRow extends FailureType {
  count: number;
  decisive: number;
  suspected: number;
  subAgents: number;
  /** For each period. Null where no failure has been diagnosed. */
  rates: (number | null)[];
  lessons: Pick<Lesson, 'id' | 'status'>[];
}

export interface Overview {
  grain: Grain;
  totals: Outcomes;
  periods: Period[];
  /** Whether the periods say more than the totals do. */
  hasTrend: boolean;
  /** Every current type, the commonest first. */
  types: TypeRow[];
  latestFailures: Listing[];
}

export async function overview(store: Store, { range }: { range?: Range } = {}): Promise<Overview> {
  const [{ grain, since, tallies, hasTrend }, taxonomy, lessons, failures] = await Promise.all([
    talliesIn(store, range),
    readTaxonomy(store),
    store.lessons.list(inUse),
    store.catalogue.find([facetTerm('outcome', 'failed'), facetTerm('state', 'top-level')], { limit: 5 }),
  ]);
  const all = tallies.map(({ tally }) => tally);
  const total = sumOf(all);
  const types = taxonomy.current.map((type) => ({
    ...countedType(type, total, all),
    lessons: lessons.flatMap(({ id, status, type: aim }) =>
      taxonomy.type(aim) === type ? { id, status } : [],
    ),
  }));
  return {
    grain,
    totals: outcomesOf(total),
    periods: tallies.map(periodOf),
    hasTrend,
    types: types.sort((a, b) => b.count - a.count || b.suspected - a.suspected || b.decisive - a.decisive),
    latestFailures: failures.runs.filter(({ at }) => at >= since),
  };
}

export function countedType(
  type: FailureType,
  total: Tally,
  periods: readonly Tally[],
): Omit<TypeRow, 'lessons'> {
  return {
    ...type,
    count: total[typeKey('count', type.id)] ?? 0,
    decisive: total[typeKey('decisive', type.id)] ?? 0,
    suspected: total[typeKey('suspected', type.id)] ?? 0,
    subAgents: total[typeKey('subAgents', type.id)] ?? 0,
    rates: periods.map((tally) => typeRate(tally, type.id)),
  };
}
