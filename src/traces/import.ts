import { type Scope, toScope } from '../core/scope.js';
import type { Store, TraceFilter } from '../core/store.js';
import { isSubAgent, type Trace } from '../core/trial.js';
import { expectStore } from '../platform/store/expect-store.js';
import { countSteps } from './count.js';
import type { Skipped } from './format.js';
import { ownLine } from './formats/own.js';
import { skipList } from './skipped.js';

/** Counts of top-level trajectories, whether or not the store already had them. */
interface Counts {
  trajectories: number;
  userMessages: number;
  assistantTurns: number;
  toolCalls: number;
  passed: number;
  failed: number;
  unknown: number;
  /** Those that were new to the store. */
  added: number;
  /** Those that the store had with fewer steps. */
  updated: number;
}

export interface ImportCounts extends Counts {
  /** They are in no other count, since their callers may come in another import. */
  subAgents: number;
  skipped: Skipped[];
}

export interface ImportSummary extends ImportCounts {
  /** The store's id of each trace, sub-agents included, in the order read. */
  ids: string[];
}

type Items = Iterable<Trace | Skipped> | AsyncIterable<Trace | Skipped>;

/** Characters to a transaction: enough to spread its cost, and few enough to hold and to let other writers in. */
const batchSize = 2_000_000;

/** Stores the traces batch by batch, so an import that is stopped keeps what it has stored. */
export async function importTraces(
  store: Pick<Store, 'traces'>,
  items: Items,
  scope: Partial<Scope> = {},
): Promise<ImportSummary> {
  expectStore(store, 'importTraces');
  const ids: string[] = [];
  return { ...(await importCounting(store, items, scope, ids)), ids };
}

/** The same in constant memory, unless it is given `ids` to add to. */
export async function importCounting(
  store: Pick<Store, 'traces'>,
  items: Items,
  scope: Partial<Scope>,
  ids?: string[],
): Promise<ImportCounts> {
  const { signal } = toScope(scope);
  const summary: ImportCounts = { ...countsOf(), subAgents: 0, skipped: [] };
  const add = (counts: Counts): void => {
    for (const key of Object.keys(counts) as (keyof Counts)[]) summary[key] += counts[key];
  };
  const pruned = new Map<string, number>();

  for await (const batch of batches(items, skipList(summary.skipped))) {
    signal.throwIfAborted();
    const added = await store.traces.add(batch, { imported: true });
    for (const [at, { id, change }] of added.entries()) {
      const trace = batch[at] as Trace;
      if (change === 'pruned') {
        const { file = 'The input' } = trace.source;
        pruned.set(file, (pruned.get(file) ?? 0) + 1);
        continue;
      }
      ids?.push(id);
      if (isSubAgent(trace)) summary.subAgents++;
      else add(countsOf(trace, change));
    }
  }
  for (const [file, count] of pruned) summary.skipped.push(leftOut(file, count));
  return summary;
}

const leftOut = (file: string, count: number): Skipped => ({
  file,
  line: 0,
  reason: `${count} of its runs ${count === 1 ? 'was' : 'were'} pruned from this store, and will not be stored again unless you run \`unrepeat store readmit\`.`,
});

async function* batches(items: Items, skip: (item: Skipped) => void): AsyncIterable<Trace[]> {
  let batch: Trace[] = [];
  let size = 0;
  for await (const item of items) {
    if ('reason' in item) {
      skip(item);
      continue;
    }
    batch.push(item);
    for (const { text, images = [] } of item.trajectory.steps)
      size += text.length + 200 + (images[0]?.length ?? 0) * images.length;
    if (size < batchSize && batch.length < 1000) continue;
    yield batch;
    batch = [];
    size = 0;
  }
  if (batch.length > 0) yield batch;
}

function countsOf(trace?: Trace, change?: string): Counts {
  const passed = trace && (trace.verdict?.passed ?? null);
  return {
    trajectories: trace ? 1 : 0,
    ...countSteps(trace?.trajectory.steps ?? []),
    passed: Number(passed === true),
    failed: Number(passed === false),
    unknown: Number(passed === null),
    added: Number(change === 'added'),
    updated: Number(change === 'grown'),
  };
}

/** Lines of our own JSON Lines, each with its line break. Importing them loses nothing. */
export async function* exportTraces(
  store: Pick<Store, 'traces'>,
  filter?: TraceFilter,
): AsyncIterable<string> {
  expectStore(store, 'exportTraces');
  for await (const trace of store.traces.read(filter)) yield ownLine(trace);
}
