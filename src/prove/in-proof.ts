import { UsageError } from '../core/errors.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { claimOf, inJob, type Spending } from '../platform/jobs/in-job.js';
import { type JobContext, jobContextOf } from '../platform/jobs/operation.js';
import { identityOf, type ProveSettings } from './settings.js';

const forTasks = ['split', 'actor', 'evaluator'] as const;
const forReplay = ['instructions', 'tools'] as const;

/** The job stays open while any attempt lacks a result, and the same settings then resume it. */
export async function inProof<Report extends { errors: number }>(
  store: Store,
  settings: ProveSettings,
  scope: Scope,
  more: object,
  work: (jobContext: JobContext) => Promise<Report>,
): Promise<Spending & Report> {
  const isReplay = settings.tasks === undefined;
  const stray = [...(isReplay ? forTasks : forReplay)].find((name) => settings[name] !== undefined);
  if (stray)
    throw new UsageError(
      `--${stray} is for ${isReplay ? 'tasks. Name the tasks, or leave it out to replay recorded runs' : 'a replay. On tasks, the agent brings its own'}.`,
    );
  if (isReplay && (settings.actorModel ?? settings.model ?? 'none') === 'none')
    throw new UsageError(
      'A replay needs a model to take the recorded steps again. Name the one that your agent uses, with --model PROVIDER:NAME or --model local.',
    );
  const job = await store.jobs.open('prove', { ...identityOf(settings), ...more }, claimOf(settings));
  if (job.resumed)
    scope.emit({
      type: 'notice',
      message: 'Resuming an unfinished test with these settings. To start over, add --fresh.',
    });
  return inJob(job, scope, (inner) => work(jobContextOf(store, job, inner)));
}
