import type { Store, TraceHead } from '../../core/store.js';
import { isSubAgent } from '../../core/trial.js';

type Run = Pick<TraceHead, 'id' | 'source'>;

/** The same store, in which only these runs can be read or counted. */
export function withRunsWhere(store: Store, isShown: (run: Run) => boolean): Store {
  async function* shown<Item extends Run>(runs: AsyncIterable<Item>): AsyncIterable<Item> {
    for await (const run of runs) if (isShown(run)) yield run;
  }
  async function countWhere(isCounted: (run: Run) => boolean) {
    const counts = { passed: 0, failed: 0, unknown: 0 };
    for await (const head of traces.heads()) {
      if (!isCounted(head)) continue;
      const passed = head.verdict?.passed ?? null;
      if (passed === null) counts.unknown++;
      else counts[passed ? 'passed' : 'failed']++;
    }
    return counts;
  }
  const traces: Store['traces'] = {
    ...store.traces,
    read: (filter) => shown(store.traces.read(filter)),
    heads: (filter) => shown(store.traces.heads(filter)),
    count: () => countWhere(() => true),
    countRuns: () => countWhere((run) => !isSubAgent(run)),
  };
  return { ...store, traces };
}
