import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Store } from '../core/store.js';

/** What a server's own process may read for one request. */
const sampleSize = 1000;

export interface Sample {
  store: Store;
  /** Whether a reading has left runs out. */
  isCut(): boolean;
}

/**
 * The store with only its first runs, which are a fair sample of its tasks, since they come in the order of a hash.
 * Other requests get a turn after each run. Runs that are asked for by id are all there.
 */
export function sampleOf(store: Store): Sample {
  let isCut = false;
  async function* first<Item>(all: AsyncIterable<Item>): AsyncIterable<Item> {
    let count = 0;
    for await (const item of all) {
      if (++count > sampleSize) {
        isCut = true;
        return;
      }
      yield item;
      await yieldTurn();
    }
  }
  const { read, heads } = store.traces;
  const traces: Store['traces'] = {
    ...store.traces,
    read: (filter) => (filter?.ids ? read(filter) : first(read(filter))),
    heads: (filter) => (filter?.ids ? heads(filter) : first(heads(filter))),
  };
  return { store: { ...store, traces }, isCut: () => isCut };
}
