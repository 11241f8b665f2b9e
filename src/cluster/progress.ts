import { setTimeout as sleep } from 'node:timers/promises';
import type { Emit } from '../core/events.js';
import type { SharedState } from './shared-state.js';

const everyMs = 1000;

/** Shows the workers' progress and warnings until the returned function is called, and then a last time. */
export function showProgress(shared: SharedState, emit: Emit): () => Promise<void> {
  const end = new AbortController();
  const said = new Set<string>();

  async function show(): Promise<void> {
    for (const message of await shared.warnings.all()) {
      if (!said.has(message)) emit({ type: 'warning', message });
      said.add(message);
    }
    const phases = await shared.phases.all();
    const latest = phases.at(-1);
    if (!latest) return;
    const total = phases.reduce((sum, { unit, size }) => sum + (unit === latest.unit ? size : 0), 0);
    const left = latest.size - (await shared.results(phases.length - 1).count());
    emit({ type: 'progress', label: latest.unit, done: total - left, total });
  }

  const showing = (async () => {
    while (!end.signal.aborted) {
      await sleep(everyMs, undefined, { signal: end.signal }).catch(() => {});
      await show().catch(() => {}); // The workers go on while this process cannot reach the store.
    }
  })();
  return () => {
    end.abort();
    return showing;
  };
}
