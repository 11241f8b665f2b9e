import type { CatalogueEntry } from '../core/catalogue.js';
import { canonical } from '../core/json.js';
import { unique } from '../core/lists.js';
import type { Store } from '../core/store.js';
import type { FailureType } from '../core/taxonomy.js';
import { type Account, accounts } from '../learn/taxonomy/accounts.js';
import { Taxonomy } from '../learn/taxonomy/taxonomy.js';
import { edition, entryOf } from './entry.js';
import { facetTerm } from './terms.js';

/** Runs to a transaction: few enough to let other writers in. */
const batchSize = 200;

const { compare } = new Intl.Collator('en', { numeric: true });

/** Lists one batch of the runs that have changed, and says how many that was. */
export async function listSome(store: Store): Promise<number> {
  const types = await store.taxonomy.types();
  const shape = await reshaped(store, types);
  const changes = await store.catalogue.changes(batchSize);
  if (changes.length === 0) return 0;
  const entries = await entriesOf(
    store,
    new Taxonomy(types),
    changes.map(({ trajectory }) => trajectory),
  );
  const updates = changes.map((change) => ({ ...change, entry: entries.get(change.trajectory) }));
  // Of runs with one time, lists show the last one listed first.
  const nameOf = ({ entry }: (typeof updates)[number]): string =>
    `${entry?.listing.task} ${entry?.listing.trial}`;
  return store.catalogue.apply(
    updates.sort((a, b) => compare(nameOf(b), nameOf(a))),
    shape,
  );
}

/** Until nothing is left but what is still changing. */
export async function catchUp(store: Store, onBatch: (count: number) => void = () => {}): Promise<void> {
  for (let count = await listSome(store); count > 0; count = await listSome(store)) onBatch(count);
}

async function entriesOf(
  store: Store,
  taxonomy: Taxonomy,
  ids: string[],
): Promise<Map<string, CatalogueEntry>> {
  const diagnosed = new Set((await store.taxonomy.diagnoses(ids)).map(({ trajectory }) => trajectory));
  const found = new Map<string, Account>();
  for await (const account of accounts(store, taxonomy, { ids })) found.set(account.head.id, account);
  const entries = new Map<string, CatalogueEntry>();
  for await (const trace of store.traces.read({ ids })) {
    const account = found.get(trace.id);
    if (account) entries.set(trace.id, entryOf(trace, account, diagnosed.has(trace.id)));
  }
  return entries;
}

/** It heads the shape, so a catalogue that another release has written to is noticed. */
const editionMark: FailureType = { id: `edition ${edition}`, name: '', definition: '' };

const everyRun = ['passed', 'failed', 'unknown'].map((outcome) => facetTerm('outcome', outcome));

/** A merge or a split moves runs to other types, so those that it may have moved are listed again. */
async function reshaped({ catalogue }: Store, types: readonly FailureType[]): Promise<FailureType[]> {
  const moved = types.flatMap(({ id, mergedInto, split }) =>
    mergedInto || split ? { id, name: '', definition: '', mergedInto, split } : [],
  );
  const shape = [editionMark, ...moved];
  const before = await catalogue.shape();
  if (before[0]?.id !== editionMark.id) {
    await catalogue.reshape(shape, everyRun);
    return shape;
  }
  const missingFrom = (all: FailureType[], some: FailureType[]): FailureType[] => {
    const known = new Set(all.map(canonical));
    return some.filter((type) => !known.has(canonical(type)));
  };
  const changed = [...missingFrom(before, shape), ...missingFrom(shape, before)];
  if (changed.length === 0) return shape;

  const plain = types.map((type) => ({ ...type, mergedInto: undefined, split: undefined }));
  const former = new Taxonomy([...plain, ...before]);
  const parts = before.filter(({ split }) => split);
  const ids = [...changed, ...parts].flatMap(({ id, split }) => [id, split?.from]);
  const listedUnder = unique(ids.flatMap((id) => former.type(id)?.id ?? []));
  await catalogue.reshape(
    shape,
    listedUnder.map((id) => facetTerm('type', id)),
  );
  return shape;
}
