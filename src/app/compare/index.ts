import { createRequire } from 'node:module';
import { UsageError } from '../../core/errors.js';
import type { Job } from '../../core/job.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { breaker } from '../breaker.js';
import { inProcess } from '../in-process.js';
import { jobModels } from '../job-models.js';
import { inJob } from '../run/in-job.js';
import { type Reflectors, reflectorsFor, seenInTraining, trainedModels } from '../run/trained.js';
import { loadWorkload } from '../run/workload.js';
import { freezer } from './notebooks.js';
import { compareOperation } from './operation.js';
import { planOf } from './plan.js';
import { type CompareReport, shareable } from './report.js';
import { type CompareSettings, checkMethods, identityOf, methodsOf } from './settings.js';
import { summaryOf } from './summary.js';
import { compareUnits } from './units.js';
import { verbatim } from './verbatim.js';

/** The job stays open while any result lacks a verdict, and the same settings then resume it. */
export async function compare(store: Store, settings: CompareSettings, scope: Scope): Promise<CompareReport> {
  const reflectors = reflectorsFor(methodsOf(settings), settings, store);
  const job = await store.jobs.open('compare', identityOf(settings, reflectors), settings);
  const shared = { ...job, journal: verbatim(job.journal) };
  return shareable(await inJob(job, scope, (inner) => work(shared, store, settings, reflectors, inner)));
}

async function work(job: Job, store: Store, settings: CompareSettings, reflectors: Reflectors, scope: Scope) {
  const { emit } = scope;
  const names: Record<string, string> = {};
  const byRole = jobModels(job, settings);
  const models: typeof byRole = (role, named) => {
    const model = byRole(role, named);
    if (named === undefined) names[role] = model.name;
    return model;
  };
  const methods = methodsOf(settings);
  const workload = await loadWorkload(settings, models, job.journal, scope);
  const plan = await planOf(workload, methods, settings, job.journal);
  const seen = seenInTraining(reflectors, plan.tested);
  if (seen) throw new UsageError(`${seen} Compare on another --split, or on other tasks.`);
  const trained = trainedModels(job, reflectors, settings);
  checkMethods(
    methods,
    { ...workload.equipment, actor: workload.actor, maxTrials: settings.trials, models, knowledge: store },
    trained,
  );
  if (job.resumed)
    emit({
      type: 'notice',
      message: 'Resuming an unfinished comparison with these settings. To start over, add --fresh.',
    });

  const { frozen, close } = freezer(store, job);
  const experiment = { settings, methods, workload, plan, models, trained, store, job, frozen };
  const guard = breaker(scope.signal);
  const units = compareUnits(experiment, guard, scope);
  const executor = inProcess(units, settings.concurrency ?? (workload.opaque ? 1 : 4));
  const findings = await compareOperation(executor).finally(close);
  return {
    version: createRequire(import.meta.url)('#package/package.json').version,
    settings: { ...identityOf(settings, reflectors), split: workload.split },
    models: names,
    ...summaryOf(experiment, findings),
    stopped: guard.stopped,
    results: findings.entries,
  };
}
