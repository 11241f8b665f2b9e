import type { Store, StoredTrace } from '../core/store.js';

export async function tracesOf(store: Store, ids: readonly string[]): Promise<StoredTrace[]> {
  const traces: StoredTrace[] = [];
  for await (const trace of store.traces.read({ ids })) traces.push(trace);
  return traces;
}
