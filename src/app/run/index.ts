import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Job } from '../../core/job.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { type Agreement, agreementOf } from '../../experiments/agreement.js';
import { type ConstraintRates, constraintRates } from '../../experiments/constraints.js';
import { methodNamed } from '../../methods/index.js';
import { type Account, sumAccounts } from '../account.js';
import { breaker } from '../breaker.js';
import { inProcess } from '../in-process.js';
import { jobModels, modelIdentity } from '../job-models.js';
import type { TaskResult } from './attempt.js';
import { inJob, type Spending } from './in-job.js';
import { runOperation, runUnits } from './operation.js';
import { remembering } from './remember.js';
import type { RunSettings, TaskSettings } from './settings.js';
import {
  type Reflectors,
  reflectorIdentity,
  reflectorsFor,
  seenInTraining,
  trainedModels,
} from './trained.js';
import { loadWorkload } from './workload.js';

export interface RunReport extends Spending {
  settings: ReturnType<typeof identityOf>;
  total: number;
  passed: number;
  /** Tasks with no verdict, because of an outage, a cap or a stop. */
  errors: number;
  /** What the finished tasks took. */
  usage: Account;
  /** Of the check with the grade, where they are apart. */
  agreement?: Agreement;
  constraints?: ConstraintRates;
  /** Why the job ended early. */
  stopped?: string;
  results: TaskResult[];
}

const noLearning =
  'A run has no learning phase, and recalls what the store already holds. `compare` has one.';

/** The job stays open while any task lacks a verdict, and the same settings then resume it. */
export async function run(store: Store, settings: RunSettings, scope: Scope): Promise<RunReport> {
  const reflectors = reflectorsFor([methodNamed(settings.method)], settings, store);
  const job = await store.jobs.open('run', identityOf(settings, reflectors), settings);
  return inJob(job, scope, (inner) => work(job, store, settings, reflectors, inner));
}

async function work(job: Job, store: Store, settings: RunSettings, reflectors: Reflectors, scope: Scope) {
  const { emit } = scope;
  const models = jobModels(job, settings);
  const workload = await loadWorkload(settings, models, job.journal, scope);
  const problems = (await workload.problems(workload.split)).slice(0, settings.limit);
  const method = methodNamed(settings.method);
  if (method.learning) emit({ type: 'notice', message: noLearning });
  const seen = seenInTraining(
    reflectors,
    problems.map(({ task }) => task),
  );
  if (seen && method.trained === 'needed') emit({ type: 'warning', message: seen });
  if (job.resumed)
    emit({
      type: 'notice',
      message: 'Resuming an unfinished run with these settings. To start over, add --fresh.',
    });

  const guard = breaker(scope.signal);
  const remember = remembering({ store, models }, method, settings);
  const workshop = {
    ...workload,
    method,
    remember,
    settings,
    models,
    trained: trainedModels(job, reflectors, settings).get(method.name),
    store,
    knowledge: store,
    journal: job.journal,
  };
  const units = runUnits(problems, workshop, guard, scope);
  const results = await runOperation(inProcess(units, settings.concurrency ?? (workload.opaque ? 1 : 4)));
  return {
    settings: identityOf(settings, reflectors),
    total: results.length,
    passed: results.filter(({ passed }) => passed).length,
    errors: results.filter(({ error }) => error !== undefined).length,
    usage: sumAccounts(results.map(({ usage }) => usage)),
    agreement: agreementOf(results),
    constraints: constraintRates(results),
    stopped: guard.stopped,
    results,
  };
}

function identityOf(settings: RunSettings, reflectors: Reflectors) {
  const { method, trials, memory, temperature, recall } = settings;
  return {
    ...taskIdentity(settings),
    method,
    trials,
    memory,
    temperature,
    recall,
    ...modelIdentity(settings),
    trained: reflectorIdentity(reflectors),
  };
}

/** What makes two jobs the same as far as tasks go. */
export function taskIdentity(settings: TaskSettings) {
  const { tasks, split, limit, actor, evaluator, principles, documents, critics } = settings;
  const placed = (name: string): string => (existsSync(name) ? resolve(name) : name);
  return {
    tasks: placed(tasks),
    split,
    limit,
    actor: actor && placed(actor),
    evaluator: typeof evaluator === 'function' ? 'function' : evaluator,
    principles: principles && placed(principles),
    documents: documents && placed(documents),
    critics,
  };
}
