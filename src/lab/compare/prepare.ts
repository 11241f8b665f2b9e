import { UsageError } from '../../core/errors.js';
import type { Models } from '../../core/model.js';
import { jobModels } from '../../platform/jobs/job-models.js';
import type { JobContext, PreparedUnits } from '../../platform/jobs/operation.js';
import { recordedComparison } from '../recording.js';
import { reflectorIdentity, reflectorsFor, seenInTraining, trainedModels } from '../run/trained.js';
import { loadWorkload } from '../run/workload.js';
import type { Experiment } from './entry.js';
import { frozenLessons } from './method-stores.js';
import type { CompareUnits } from './operation.js';
import { planOf } from './plan.js';
import { type CompareSettings, checkMethods, identityOf, methodsOf } from './settings.js';
import { compareUnits } from './units.js';
import { verbatim } from './verbatim.js';

export type Role = Parameters<Models>[0];

interface PreparedComparison extends Required<PreparedUnits<CompareUnits>> {
  experiment: Experiment;
  /** Those that the tasks and the methods asked a model for. */
  roles: Role[];
}

export async function prepareUnits(
  jobContext: JobContext,
  settings: CompareSettings,
): Promise<PreparedComparison> {
  const { store, scope } = jobContext;
  const job = { ...jobContext.job, journal: verbatim(jobContext.job.journal) };
  const roles = new Set<Role>();
  const byRole = jobModels(job, settings);
  const models: Models = (role, named) => {
    if (named === undefined) roles.add(role);
    return byRole(role, named);
  };
  const methods = methodsOf(settings);
  const reflectors = reflectorsFor(methods, settings, store);
  const workload = await loadWorkload(settings, models, job.journal, scope);
  const plan = await planOf(workload, methods, settings, job.journal);
  const seen = seenInTraining(reflectors, plan.tested);
  if (seen) throw new UsageError(`${seen} Compare on another --split, or on other tasks.`);
  const trained = trainedModels(job, reflectors, settings);
  const { actor, equipment, opaque } = workload;
  checkMethods(
    methods,
    { ...equipment, actor, maxTrials: settings.trials, models, knowledge: store },
    trained,
  );

  const { frozen, close } = frozenLessons(store, job);
  const experiment = { settings, methods, workload, plan, models, trained, store, job, frozen };
  const units = compareUnits(experiment, jobContext.breaker, scope);
  return {
    units: recordedComparison(units, experiment, identityOf(settings, reflectors)),
    opaque,
    material: [plan.train, plan.tested, workload.material, reflectorIdentity(reflectors)],
    close,
    experiment,
    roles: [...roles],
  };
}
