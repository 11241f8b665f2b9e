import { UsageError } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import type { FailureType, TaxonomyVersion } from '../../core/taxonomy.js';
import { countedTypes } from '../report/index.js';
import { census, noRuns, type TypeCount } from './census.js';
import type { Edit } from './edits.js';
import type { Slicing } from './slices.js';
import type { Trends } from './trends.js';

export interface TaxonomyList {
  version: number;
  failures: number;
  unexplained: number;
  /** Every current type. Those that no run has come last. */
  types: (FailureType & TypeCount)[];
  trends?: Trends;
}

export async function listTaxonomy(store: Store, slicing?: Slicing): Promise<TaxonomyList> {
  const found = await census(store, slicing);
  const { taxonomy, types, outcomes, labels, trends } = found;
  const unused = taxonomy.current.filter(({ id, pinned }) => !pinned && !types.has(id));
  return {
    version: (await store.taxonomy.history()).length,
    failures: outcomes.failed,
    unexplained: outcomes.failed - labels.code - labels.model - labels.person,
    types: [...countedTypes(found), ...unused.map((type) => ({ ...type, ...noRuns() }))],
    trends,
  };
}

/** A version, with what each of its types was before it. A type that it added is not there. */
export interface Change extends TaxonomyVersion {
  before: FailureType[];
}

export async function taxonomyHistory(store: Store): Promise<Change[]> {
  const latest = new Map<string, FailureType>();
  return (await store.taxonomy.history()).map((version) => {
    const before = version.types.flatMap(({ id }) => latest.get(id) ?? []);
    for (const type of version.types) latest.set(type.id, type);
    return { ...version, before };
  });
}

/** Gives nothing where the edit left every type as it was. */
export async function editTaxonomy(store: Store, edit: Edit): Promise<Change | undefined> {
  const { length } = await store.taxonomy.history();
  await store.taxonomy.revise(edit);
  return (await taxonomyHistory(store))
    .slice(length)
    .findLast(({ action }) => action !== 'learn' && action !== 'start');
}

/** The types as they stood at a version, those merged away included, so that importing them loses nothing. */
export async function exportTaxonomy(
  store: Store,
  at?: number,
): Promise<{ version: number; types: FailureType[] }> {
  const history = await store.taxonomy.history();
  const version = at ?? history.length;
  if (version > history.length)
    throw new UsageError(`There is no version ${version}. The latest is ${history.length}.`);
  const types = history.slice(0, version).flatMap((one) => one.types);
  return { version, types: [...new Map(types.map((type) => [type.id, type])).values()] };
}
