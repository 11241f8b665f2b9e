import { UsageError } from '../../core/errors.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { signalOn } from '../../platform/jobs/in-job.js';
import { checkKinds } from '../../platform/redaction/personal.js';
import { passIf } from '../outcomes/pass-if.js';
import { Api } from './api.js';
import { Intake, type IntakeCounts } from './intake.js';
import { type PullOptions, platformNames } from './options.js';
import { batchesOf } from './pages.js';
import type { Listed, Project } from './platform.js';
import { platforms } from './platforms/index.js';
import { Progress } from './progress.js';
import { variablesIn } from './variables.js';

export interface PullSummary extends IntakeCounts {
  project: string;
  address: string;
  /** The earliest start of the traces that were looked at, in ISO 8601. */
  since: string;
  /** Traces on the platform since then. */
  listed: number;
  /** Those that were as an earlier pull had found them, and were not fetched. */
  unchanged: number;
  /** Causes that were written back. */
  written: number;
}

/** By the store's id: the name of a run's cause, or null for a run that passed. Others are left out. */
export type Causes = (runs: readonly string[]) => Promise<ReadonlyMap<string, string | null>>;

/** Throws `UsageError` for settings that no server could accept. It sends nothing. */
export function checkedApi(options: PullOptions): Api {
  const { platform, since, env = process.env } = options;
  if (!platformNames.includes(platform))
    throw new UsageError(
      `"${platform}" is not a platform that unrepeat can pull from. Choose from: ${platformNames.join(', ')}.`,
    );
  if (
    since !== undefined &&
    !(since instanceof Date && since.getTime() >= 0 && since.getTime() <= Date.now())
  )
    throw new UsageError('The time to pull from must be a date in the past.');
  checkKinds(options.redact);
  if (options.passIf !== undefined) passIf(options.passIf);
  return new Api(platforms[platform].endpoint(variablesIn(env)), toScope(options));
}

/** Lists the traces without their text, and fetches those that are new or have changed. */
export async function pull(store: Store, options: PullOptions, causes?: Causes): Promise<PullSummary> {
  const { platform, fresh, env = process.env } = options;
  const api = checkedApi(options);
  const { address } = api;
  const project = await platforms[platform].open(api, variablesIn(env), options.project);
  // The job is never finished, so that every pull of the project resumes it.
  const job = await store.jobs.open('pull', { platform, address, project: project.id }, { fresh });
  try {
    const scope = toScope(options);
    const progress = new Progress(job.journal, options.passIf);
    const since = new Date(await progress.begin(options.since)).toISOString();
    const intake = new Intake(store, progress, `${platform}/${project.name}`, options);
    const work = { project, progress, intake, causes };
    const counts = await pullSince(since, work, { ...scope, signal: signalOn(job, scope.signal) });
    await progress.end();
    return { project: project.name, address, since, ...counts, ...intake.end() };
  } finally {
    await job.close('unfinished');
  }
}

interface Work {
  project: Project<Listed>;
  progress: Progress;
  intake: Intake;
  causes?: Causes;
}

async function pullSince(
  since: string,
  work: Work,
  { signal, emit }: Scope,
): Promise<Pick<PullSummary, 'listed' | 'unchanged' | 'written'>> {
  const { project, progress, intake } = work;
  const counts = { listed: 0, unchanged: 0, written: 0 };
  for await (const heads of batchesOf(project.list(since), 500)) {
    const changed: Listed[] = [];
    for (const head of heads) if (!(await progress.isCurrent(head))) changed.push(head);
    counts.unchanged += heads.length - changed.length;
    counts.listed += heads.length - changed.length;
    for await (const some of batchesOf(changed, 20)) {
      signal.throwIfAborted();
      for (const [at, fetched] of (await project.fetch(some)).entries())
        await intake.take(some[at] as Listed, fetched);
      counts.listed += some.length;
      emit({ type: 'progress', label: 'Pulling', done: counts.listed });
    }
    counts.written += await writeBack(heads, work);
  }
  emit({ type: 'progress_ended' });
  return counts;
}

/** Writes only what differs from the platform's copy. A run that has come to pass has its cause replaced. */
async function writeBack(heads: readonly Listed[], { project, progress, causes }: Work): Promise<number> {
  if (!causes) return 0;
  const runs = await Promise.all(heads.map((head) => progress.runOf(head)));
  const found = await causes(runs.filter((run) => run !== undefined));
  let written = 0;
  for (const [at, head] of heads.entries()) {
    const known = found.get(runs[at] ?? '');
    const cause = known === null ? head.cause && 'none' : known;
    if (cause === undefined || cause === head.cause) continue;
    await project.writeCause(head, cause);
    written++;
  }
  return written;
}
