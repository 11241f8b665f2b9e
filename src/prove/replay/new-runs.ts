import { inUse } from '../../core/lesson.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import { diagnose, learnWith } from '../../learn/index.js';
import { readTaxonomy } from '../../learn/taxonomy/index.js';
import { namedLessons, type ProveSettings } from '../settings.js';
import type { ProofContext } from '../tasks/on-tasks.js';

/**
 * Diagnoses the failures that were imported since the last `learn`, since a lesson is replayed on runs of its type.
 * Only a model can tell which runs have a cause that a model found, so for such a lesson the reflector reads them.
 */
export async function diagnoseNewRuns(options: ProofContext, scope: Scope): Promise<void> {
  const { store, models, settings } = options;
  const { effects } = settings;
  models('actor'); // Better to hear of a bad name or key now than after reading every run.
  const { toRead: only, needsCode } = await newRunsIn(store, settings);
  if (only) {
    await learnWith(store, { models, effects, only, diagnosisOnly: true }, scope);
    await warnOfUnread(store, only, scope);
  } else if (needsCode) await diagnose(store, { effects, signal: scope.signal, emit: scope.emit });
}

/** Otherwise a weak reader would look like a lack of runs. */
async function warnOfUnread(store: Store, read: readonly string[], { emit }: Scope): Promise<void> {
  if (read.length === 0) return;
  const diagnoses = await store.taxonomy.diagnoses(read);
  if (diagnoses.some(({ faults }) => faults[0]?.quotes)) return;
  emit({
    type: 'warning',
    message:
      'The model found no cause that code could verify in the new failures, so they cannot be matched to a lesson. Read them with a stronger model first: unrepeat diagnose --model PROVIDER:NAME',
  });
}

interface NewRuns {
  /** The failures that a model has to read. Absent where no model has anything to do. */
  toRead?: string[];
  /** Code has not diagnosed some failure. */
  needsCode: boolean;
}

export async function newRunsIn(store: Store, settings: ProveSettings): Promise<NewRuns> {
  const diagnoses = await store.taxonomy.diagnoses();
  const failures: string[] = [];
  for await (const { id } of store.traces.heads({ passed: false })) failures.push(id);
  const without = (test: (diagnosis: Diagnosis) => boolean): string[] => {
    const done = new Set(diagnoses.filter(test).map(({ trajectory }) => trajectory));
    return failures.filter((id) => !done.has(id));
  };

  const only = without(({ basis }) => basis !== undefined);
  const isUngrouped = diagnoses.some(({ faults }) => faults[0]?.quotes && faults[0].type === undefined);
  const needsModel = (only.length > 0 || isUngrouped) && (await testsCause(store, settings));
  return {
    toRead: needsModel ? only : undefined,
    needsCode: without(({ author }) => author === 'code').length > 0,
  };
}

async function testsCause(store: Store, settings: ProveSettings): Promise<boolean> {
  const named = await namedLessons(store, settings);
  const lessons = named.length > 0 ? named : await store.lessons.list(inUse);
  const taxonomy = await readTaxonomy(store);
  return lessons.some(({ type }) => taxonomy.type(type)?.author === 'model');
}
