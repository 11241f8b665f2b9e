import { createRequire } from 'node:module';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { sumAccounts } from '../../platform/jobs/account.js';
import { claimOf, inJob } from '../../platform/jobs/in-job.js';
import { carryOut, jobContextOf, type Operation } from '../../platform/jobs/operation.js';
import { expectStore } from '../../platform/store/expect-store.js';
import { recordingStop } from '../recording.js';
import { reflectorsFor } from '../run/trained.js';
import type { Experiment } from './entry.js';
import { type CompareUnits, compareOperation, type Findings } from './operation.js';
import { prepareUnits, type Role } from './prepare.js';
import { type CompareReport, shareable } from './report.js';
import { type CompareSettings, identityOf, methodsOf } from './settings.js';
import { summaryOf } from './summary.js';

const roles: readonly Role[] = ['actor', 'evaluator', 'reflector', 'user'];
const resuming = 'Resuming an unfinished comparison with these settings. To start over, add --fresh.';

export const comparing: Operation<CompareSettings, CompareUnits, Findings> = {
  name: 'compare',
  prepare: prepareUnits,
  phases: (executor) => compareOperation(executor),
};

/** The job stays open while any result lacks a verdict, and the same settings then resume it. */
export async function compare(
  store: Store,
  settings: CompareSettings,
  given: Partial<Scope> = {},
): Promise<CompareReport> {
  expectStore(store, 'compare');
  const identity = identityOf(settings, reflectorsFor(methodsOf(settings), settings, store));
  const job = await store.jobs.open('compare', identity, claimOf(settings));
  const report = await inJob(job, toScope(given), async (scope) => {
    const jobContext = jobContextOf(store, job, scope);
    const prepared = await prepareUnits(jobContext, settings);
    const { experiment, close } = prepared;
    if (job.resumed) scope.emit({ type: 'notice', message: resuming });
    const findings = await recordingStop(
      jobContext,
      () => carryOut(comparing, prepared, jobContext, settings),
      ({ entries }) => jobContext.breaker.stopped ?? entries.find(({ error }) => error)?.error,
    ).finally(close);
    return {
      version: createRequire(import.meta.url)('#package/package.json').version,
      settings: { ...identity, split: experiment.workload.split },
      models: modelNames(prepared.roles, experiment, findings),
      ...summaryOf(experiment, findings),
      stopped: jobContext.breaker.stopped,
      results: findings.entries,
    };
  });
  return shareable(report);
}

/** Of the roles that the methods are built with, and of those that only a unit called on, in whichever process. */
function modelNames(
  built: readonly Role[],
  { models, settings }: Experiment,
  { entries, learned }: Findings,
) {
  const used = sumAccounts([...learned, ...entries].map(({ usage }) => usage));
  const isNamed = (role: Role): boolean => (settings[`${role}Model`] ?? settings.model ?? 'none') !== 'none';
  const called = roles.filter((role) => role in used && isNamed(role));
  return Object.fromEntries([...built, ...called].map((role) => [role, models(role).name]));
}
