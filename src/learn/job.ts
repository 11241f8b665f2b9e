import { toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { claimOf, inJob } from '../platform/jobs/in-job.js';
import { embedderIdentity, jobEmbedder } from '../platform/jobs/job-embedder.js';
import { jobModels, modelIdentity } from '../platform/jobs/job-models.js';
import { type JobContext, jobContextOf, type Operation, type Placement } from '../platform/jobs/operation.js';
import { commonTextIn } from './common-text/index.js';
import { estimate } from './estimate.js';
import type { ModelContext } from './model/context.js';
import { type ByModelOptions, keyless, namesModel } from './options.js';
import { type LearnUnits, learnPhases, type PhaseResults, type PhaseSettings } from './phases.js';
import type { ModelWork } from './report/fields.js';
import { asAllowed } from './store-views.js';
import { learnUnits, localExecutor } from './units.js';

type JobOptions = ByModelOptions & Placement & Pick<PhaseSettings, 'diagnosisOnly'>;

export interface Learned extends PhaseResults {
  modelWork: ModelWork & { modelCalls: number };
}

/** What a worker needs to take part. */
export const learning: Operation<JobOptions & PhaseSettings, LearnUnits, PhaseResults> = {
  name: 'learn',
  async prepare(jobContext, settings) {
    return {
      units: learnUnits(
        jobContext.store,
        settings,
        settings.hasModel ? contextAt(jobContext, settings) : undefined,
      ),
    };
  },
  phases: learnPhases,
};

/** Runs the phases. With a model they are a job, so the same options go on with one that was cut short, and share its budget. */
export async function runPhases(store: Store, given: JobOptions): Promise<Learned> {
  const options = keyless(given);
  const isNamed = namesModel(options);
  const settings = { ...options, hasModel: isNamed && !options.dryRun };
  if (!isNamed && !options.cluster) {
    const executor = localExecutor(learnUnits(store, options), toScope(options));
    return { ...(await learnPhases(executor, settings)), modelWork: { modelCalls: 0 } };
  }
  // Code's work has nothing to resume, so with no model the job is always a fresh one.
  const claim = claimOf({ ...options, fresh: options.fresh || !isNamed });
  const job = await store.jobs.open('learn', identityOf(options), claim);
  const { results, work, spent, modelCalls } = await inJob(job, toScope(options), async (scope) => {
    const jobContext = jobContextOf(store, job, scope);
    const results = await resultsAt(jobContext, settings);
    const work = isNamed ? await modelWorkAt(jobContext, results, options) : undefined;
    return { results, work, errors: results.byModel.errors };
  });
  return { ...results, modelWork: { ...(work && { ...work, spent }), modelCalls } };
}

function identityOf(options: JobOptions): object {
  const { reference = 'micro', exhaustive = false, dryRun } = options;
  const { actorModel: _, ...models } = modelIdentity(options);
  return { ...models, embedder: embedderIdentity(options), reference, exhaustive, dryRun };
}

async function resultsAt(
  jobContext: JobContext,
  settings: JobOptions & PhaseSettings,
): Promise<PhaseResults> {
  const { cluster, concurrency } = settings;
  const done = await cluster?.carryOut({ operation: learning.name, settings, concurrency }, jobContext);
  jobContext.scope.signal.throwIfAborted();
  if (done) return done.result as PhaseResults;
  const { units } = await learning.prepare(jobContext, settings);
  return learnPhases(localExecutor(units, jobContext.scope, concurrency), settings);
}

async function modelWorkAt(
  jobContext: JobContext,
  { byModel }: PhaseResults,
  options: JobOptions,
): Promise<ModelWork> {
  const context = contextAt(jobContext, options);
  const model = context.models('reflector').name;
  if (options.dryRun) {
    const store = asAllowed(jobContext.store, options);
    return {
      model,
      estimate: await estimate({ ...context, store, commonText: commonTextIn(store) }, options.prices),
    };
  }
  const { read, judged, screened, dropped, waiting, stopped } = byModel;
  return {
    model,
    read,
    judged,
    screened,
    dropped,
    waiting: waiting || undefined,
    stopped: jobContext.breaker.stopped ?? stopped,
  };
}

function contextAt(
  { job, scope, breaker }: JobContext,
  settings: JobOptions,
): Omit<ModelContext, 'store' | 'commonText'> {
  const { model = settings.reflectorModel, reference, exhaustive, read, judge, only } = settings;
  return {
    reference,
    exhaustive,
    read,
    judge,
    only,
    models: jobModels(job, { ...settings, model }),
    hasEvaluator: settings.evaluatorModel !== undefined,
    embedder: jobEmbedder(job, settings),
    journal: job.journal,
    breaker,
    scope,
  };
}
