import type { Store } from '../src/core/store.js';
import type { Trace } from '../src/core/trial.js';
import { openStore } from '../src/platform/store/open-store.js';
import { importTraces } from '../src/traces/import.js';
import { readTraces } from '../src/traces/read-traces.js';

/** The traces in a store (`*.db`), or in files and folders. A record that cannot be read stops the benchmark. */
export async function tracesIn(...paths: string[]): Promise<Trace[]> {
  const location = paths.find((path) => path.endsWith('.db'));
  if (location && paths.length > 1) throw new Error('Name one store, or any number of trace files.');
  const store = location ? await openStore({ location, blocking: true }) : undefined;
  const traces: Trace[] = [];
  for await (const item of store?.traces.read() ?? readTraces(paths)) {
    if (!('trajectory' in item)) throw new Error(`${item.file}:${item.line}: ${item.reason}`);
    traces.push(item);
  }
  await store?.close();
  return traces;
}

/** A store in memory, and the id that it gave each trace. It holds no hidden labels, so nothing can learn from them. */
export async function storeOf(traces: readonly Trace[]): Promise<{ store: Store; ids: string[] }> {
  const store = await openStore({ location: ':memory:', blocking: true });
  const { ids } = await importTraces(
    store,
    traces.map(({ source, trajectory, verdict, reference }) => ({ source, trajectory, verdict, reference })),
  );
  return { store, ids };
}
