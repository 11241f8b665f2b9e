import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { type Account, sumAccounts } from '../../platform/jobs/account.js';
import { claimOf, inJob, type Spending } from '../../platform/jobs/in-job.js';
import { jobModels, modelIdentity } from '../../platform/jobs/job-models.js';
import {
  carryOut,
  type JobContext,
  jobContextOf,
  type Operation,
  type PreparedUnits,
} from '../../platform/jobs/operation.js';
import { type Agreement, agreementOf } from '../measures/agreement.js';
import { type ConstraintRates, constraintRates } from '../measures/constraints.js';
import { methodNamed } from '../methods/index.js';
import type { TaskResult } from './attempt.js';
import { type RunUnits, runOperation, runUnits } from './operation.js';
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
  '`run` has no learning phase, so it uses only the lessons that are already stored. To learn and then test, use `unrepeat compare`.';
const resuming = 'Resuming an unfinished job with these settings. To start over, add --fresh.';

export const running: Operation<RunSettings, RunUnits, TaskResult[]> = {
  name: 'run',
  prepare: prepareUnits,
  phases: (executor) => runOperation(executor),
};

/** The job stays open while any task lacks a verdict, and the same settings then resume it. */
export async function run(store: Store, settings: RunSettings, outer: Scope): Promise<RunReport> {
  const method = methodNamed(settings.method);
  const reflectors = reflectorsFor([method], settings, store);
  const identity = identityOf(settings, reflectors);
  const job = await store.jobs.open('run', identity, claimOf(settings));
  return inJob(job, outer, async (scope) => {
    const jobContext = jobContextOf(store, job, scope);
    const prepared = await prepareUnits(jobContext, settings);
    if (job.resumed) scope.emit({ type: 'notice', message: resuming });
    const results = await carryOut(running, prepared, jobContext, settings);
    return {
      settings: identity,
      total: results.length,
      passed: results.filter(({ passed }) => passed).length,
      errors: results.filter(({ error }) => error !== undefined).length,
      usage: sumAccounts(results.map(({ usage }) => usage)),
      agreement: method.judgesItself ? undefined : agreementOf(results),
      constraints: constraintRates(results),
      stopped: jobContext.breaker.stopped,
      results,
    };
  });
}

async function prepareUnits(
  { store, job, scope, breaker }: JobContext,
  settings: RunSettings,
): Promise<PreparedUnits<RunUnits>> {
  const method = methodNamed(settings.method);
  const reflectors = reflectorsFor([method], settings, store);
  const models = jobModels(job, settings);
  const workload = await loadWorkload(settings, models, job.journal, scope);
  const problems = (await workload.problems(workload.split)).slice(0, settings.limit);
  const tasks = problems.map(({ task }) => task);
  if (method.learning) scope.emit({ type: 'notice', message: noLearning });
  const seen = seenInTraining(reflectors, tasks);
  if (seen && method.trained === 'needed') scope.emit({ type: 'warning', message: seen });

  const attemptContext = {
    ...workload,
    method,
    remember: remembering({ store, models }, method, settings, workload.runsChecks),
    settings,
    models,
    trained: trainedModels(job, reflectors, settings).get(method.name),
    store,
    knowledge: store,
    journal: job.journal,
  };
  return {
    units: runUnits(problems, attemptContext, breaker, scope),
    opaque: workload.opaque,
    material: [
      tasks,
      problems.map(({ reference }) => reference),
      workload.material,
      reflectorIdentity(reflectors),
    ],
  };
}

function identityOf(settings: RunSettings, reflectors: Reflectors) {
  const { method, trials, memory, examples, temperature, recall } = settings;
  return {
    ...taskIdentity(settings),
    method,
    trials,
    memory,
    examples,
    temperature,
    recall,
    ...modelIdentity(settings),
    trained: reflectorIdentity(reflectors),
  };
}

/** What makes two jobs the same as far as tasks go. */
export function taskIdentity(settings: TaskSettings) {
  const { tasks, split, limit, actor, evaluator, principles, documents, critics } = settings;
  const absolutePath = (name: string): string => (existsSync(name) ? resolve(name) : name);
  return {
    tasks: absolutePath(tasks),
    split,
    limit,
    actor: actor && absolutePath(actor),
    evaluator: typeof evaluator === 'function' ? 'function' : evaluator,
    principles: principles && absolutePath(principles),
    documents: documents && absolutePath(documents),
    critics,
  };
}
