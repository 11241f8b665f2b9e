import { toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { inJob } from '../platform/jobs/in-job.js';
import { jobContextOf, type Operation, type Placement } from '../platform/jobs/operation.js';
import { learning } from './learn-by-code.js';
import { type DiagnoseOptions, detectorUnits, learningExecutor } from './learning-executor.js';
import type { CodeReport } from './report/index.js';
import type { LearningUnits } from './units.js';

export const detecting: Operation<DiagnoseOptions, LearningUnits, CodeReport> = {
  name: 'learn/detecting',
  prepare: async ({ store }, options) => ({ units: detectorUnits(store, options) }),
  phases: (executor, { effects }) => learning(executor, effects),
};

/** It has nothing to resume, so it is a job only where workers need one, and then always a fresh one. */
export async function byDetectors(store: Store, options: DiagnoseOptions & Placement): Promise<CodeReport> {
  const { cluster, concurrency, effects, reference, detectors } = options;
  if (!cluster) return detecting.phases(learningExecutor(store, options), options);
  const settings = { effects, reference, detectors };
  const job = await store.jobs.open('learn', { by: 'detectors', effects, reference }, { fresh: true });
  const { done } = await inJob(job, toScope(options), async (scope) => {
    const order = { operation: detecting.name, settings, concurrency };
    const done = await cluster.carryOut(order, jobContextOf(store, job, scope));
    scope.signal.throwIfAborted();
    return { done, errors: 0 };
  });
  return done?.result as CodeReport;
}
