import { leavesOf } from '../core/json.js';
import type { Store, StoredTrace } from '../core/store.js';
import { mentions } from '../core/text.js';
import type { StudySettings } from './options.js';

/** With `reference: 'none'` the answer key is out of everyone's reach, the detectors' too. */
export function asAllowed(store: Store, { reference }: Pick<StudySettings, 'reference'>): Store {
  return reference === 'none' ? viewed(store, withoutReference) : store;
}

/** Code finds and teaches the same whatever a model made of the runs, so a weak judge cannot spoil its lessons. */
export function forDetectors(store: Store): Store {
  return viewed(store, withoutOpinion);
}

/** The run without the verdict that `learn` had a model give it. */
export const withoutOpinion = (trace: StoredTrace): StoredTrace =>
  trace.verdict?.provisional ? { ...trace, verdict: undefined } : trace;

function viewed(store: Store, view: (trace: StoredTrace) => StoredTrace): Store {
  const read: Store['traces']['read'] = async function* (filter) {
    for await (const trace of store.traces.read(filter)) yield view(trace);
  };
  return { ...store, traces: { ...store.traces, read } };
}

/** A grader's feedback goes too, where it is hidden or quotes the answer. */
export function withoutReference({ reference, ...trace }: StoredTrace): StoredTrace {
  const { verdict } = trace;
  const answers = leavesOf([reference?.output ?? [], reference?.mentions ?? []]);
  const tells = verdict?.hidden || answers.some((answer) => mentions(verdict?.feedback ?? '', answer));
  return verdict && tells ? { ...trace, verdict: { ...verdict, feedback: undefined } } : trace;
}
