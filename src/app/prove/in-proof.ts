import { UsageError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { jobModels } from '../job-models.js';
import { inJob, type Spending } from '../run/in-job.js';
import type { Surroundings } from './on-tasks.js';
import { identityOf, type ProveSettings } from './settings.js';

const forTasks = ['split', 'actor', 'evaluator'] as const;
const forReplay = ['instructions', 'tools'] as const;

/** The job stays open while any attempt lacks a result, and the same settings then resume it. */
export async function inProof<Report extends { errors: number }>(
  store: Store,
  settings: ProveSettings,
  scope: Scope,
  more: object,
  work: (surroundings: Surroundings, scope: Scope) => Promise<Report>,
): Promise<Spending & Report> {
  const isReplay = settings.tasks === undefined;
  const stray = [...(isReplay ? forTasks : forReplay)].find((name) => settings[name] !== undefined);
  if (stray)
    throw new UsageError(
      `--${stray} is for ${isReplay ? 'tasks. Name the tasks, or leave it out to replay recorded runs' : 'a replay. On tasks, the agent brings its own'}.`,
    );
  const job = await store.jobs.open('prove', { ...identityOf(settings), ...more }, settings);
  if (job.resumed)
    scope.emit({
      type: 'notice',
      message: 'Resuming an unfinished proof with these settings. To start over, add --fresh.',
    });
  return inJob(job, scope, (inner) =>
    work({ store, job, settings, models: jobModels(job, settings) }, inner),
  );
}
