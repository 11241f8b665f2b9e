import { UsageError } from '../core/errors.js';
import type { Executor } from '../core/executor.js';
import { toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { claimOf, inJob } from '../platform/jobs/in-job.js';
import { type EmbedderSettings, embedderIdentity } from '../platform/jobs/job-embedder.js';
import { checkModel, modelIdentity } from '../platform/jobs/job-models.js';
import { carryOut, jobContextOf } from '../platform/jobs/operation.js';
import type { ToolGuide } from './examine/tool-guide.js';
import type { DiagnoseOptions } from './learning-executor.js';
import type { ModelWork } from './report/index.js';
import { estimate } from './study/estimate.js';
import { studyBy, workshopOf } from './study/in-job.js';
import type { StudyUnits } from './study/operation.js';
import type { StudySettings } from './study/workshop.js';

export interface ByModelOptions extends DiagnoseOptions, EmbedderSettings, StudySettings {
  /** Start over, rather than resume an unfinished job. */
  fresh?: boolean;
  /** Estimate the model's work, and do none of it. The detectors still run. */
  dryRun?: boolean;
}

/**
 * Runs an operation as a job, after code has diagnosed the store. Gives nothing where no model is named.
 * The same options resume a job that was cut short, and share its budget.
 */
export async function byModel<Result extends object>(
  operation: (executor: Executor<StudyUnits>) => Promise<Result>,
  store: Store,
  guide: ToolGuide,
  given: ByModelOptions,
): Promise<(Partial<Result> & ModelWork & { modelCalls: number }) | undefined> {
  const options = keyless(given);
  const {
    model = options.reflectorModel ?? 'none',
    reference = 'micro',
    exhaustive = false,
    dryRun,
  } = options;
  if (model === 'none' && !options.reflectorModel) return undefined;
  const { actorModel: _, ...identity } = modelIdentity(options);
  const settings = { ...identity, embedder: embedderIdentity(options), reference, exhaustive, dryRun };
  const job = await store.jobs.open('learn', settings, claimOf(options));

  const {
    job: _id,
    errors: _errors,
    ...done
  } = await inJob(job, toScope(options), async (scope) => {
    const [site, guided, study] = [
      jobContextOf(store, job, scope),
      { ...options, guide },
      studyBy(operation),
    ];
    const workshop = workshopOf(site, guided);
    const { name } = workshop.models('reflector');
    if (dryRun) return { model: name, estimate: await estimate(workshop, options.prices), errors: 0 };
    const work = await carryOut(study, await study.prepare(site, guided), site, guided);
    return { model: name, ...work, stopped: site.breaker.stopped ?? work.stopped };
  });
  return done as Partial<Result> & typeof done;
}

/** Throws for what would otherwise show only after the import and the detectors, which can take minutes. */
export function checkModelWork(given: ByModelOptions): void {
  const options = keyless(given);
  const { model = 'none', reflectorModel = model, evaluatorModel = model, dryRun, exhaustive } = options;
  const flag = dryRun ? '--dry-run' : exhaustive && '--exhaustive';
  if (reflectorModel === 'none' && flag)
    throw new UsageError(`${flag} is about a model's work. Add --model local, or --model PROVIDER:NAME.`);
  if (reflectorModel === 'none') return;
  for (const like of new Set([reflectorModel, evaluatorModel]))
    if (like !== 'none') checkModel(like, options);
  embedderIdentity(options);
}

/** A dry run calls nothing, so it needs no key. */
const keyless = (options: ByModelOptions): ByModelOptions =>
  options.dryRun ? { ...options, apiKey: 'unused' } : options;
