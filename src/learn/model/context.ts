import type { Journal } from '../../core/job.js';
import type { Embedder, Model, Models } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import type { Diagnosis } from '../../core/taxonomy.js';
import type { Breaker } from '../../platform/jobs/breaker.js';
import type { CommonTextFor } from '../common-text/index.js';
import { groupedBy } from '../examine/lookups.js';
import type { StudySettings } from '../options.js';

/** What the units that call a model work with. */
export interface ModelContext extends StudySettings {
  store: Store;
  models: Models;
  /** Set where runs with no verdict have a model of their own. */
  hasEvaluator?: boolean;
  embedder?: Embedder;
  commonText: CommonTextFor;
  /** Keeps a job's choice of runs, so that going on with it reads the same ones. */
  journal?: Journal;
  breaker: Breaker;
  scope: Scope;
}

export const readerOf = ({ models, hasEvaluator }: ModelContext, hasVerdict: boolean): Model =>
  models(hasEvaluator && !hasVerdict ? 'evaluator' : 'reflector');

/** By trajectory. */
export async function diagnosesOf(store: Store, ids?: readonly string[]): Promise<Map<string, Diagnosis[]>> {
  return groupedBy(await store.taxonomy.diagnoses(ids), ({ trajectory }) => trajectory);
}

export const by = (author: Diagnosis['author'], all: readonly Diagnosis[] = []): Diagnosis | undefined =>
  all.find((diagnosis) => diagnosis.author === author);
