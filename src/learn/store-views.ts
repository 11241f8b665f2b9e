import type { Store, StoredTrace } from '../core/store.js';
import { withoutReference } from './model/dossiers.js';
import type { StudySettings } from './study/workshop.js';

/** With `reference: 'none'` the answer key is out of everyone's reach, the detectors' too. */
export function asAllowed(store: Store, { reference }: Pick<StudySettings, 'reference'>): Store {
  return reference === 'none' ? viewed(store, withoutReference) : store;
}

/** Code finds and teaches the same whatever a model made of the runs, so a weak judge cannot spoil its lessons. */
export function forDetectors(store: Store): Store {
  return viewed(store, (trace) => (trace.verdict?.provisional ? { ...trace, verdict: undefined } : trace));
}

function viewed(store: Store, view: (trace: StoredTrace) => StoredTrace): Store {
  const read: Store['traces']['read'] = async function* (filter) {
    for await (const trace of store.traces.read(filter)) yield view(trace);
  };
  return { ...store, traces: { ...store.traces, read } };
}
