import { randomUUID } from 'node:crypto';
import { UnrepeatError, UsageError } from '../core/errors.js';
import { canonical } from '../core/json.js';
import { untilAborted } from '../core/scope.js';
import type { JobContext, OperationRequest } from '../platform/jobs/operation.js';
import { type JobSpec, specOf } from './job-spec.js';
import { showProgress } from './progress.js';
import { type ExecutionRef, type SharedState, sharedStateOf } from './shared-state.js';

/** How a workflow ended. `gone` is a worker that did not find the job. */
export type Ending = 'completed' | 'cancelled' | 'failed' | 'gone';

/** A job's workflow, as a command sees it. */
export interface Workflow {
  isRunning(): Promise<boolean>;
  hasWorkers(): Promise<boolean>;
  start(ref: ExecutionRef, spec: JobSpec): Promise<void>;
  ended(): Promise<Ending>;
  /** Returns when it has ended. */
  cancel(): Promise<void>;
}

const noWorkers = 'No worker is running. The job waits until one starts: unrepeat worker --temporal ADDRESS';

/** The command's side of an operation on workers. It follows a workflow that an earlier command left running. */
export async function dispatch(
  request: OperationRequest,
  jobContext: JobContext,
  workflow: Workflow,
  timeoutMs: number,
) {
  const { job, scope } = jobContext;
  const shared = sharedStateOf(job.handover);
  await start(specOf(request), { job: job.id, execution: randomUUID(), timeoutMs }, workflow, jobContext);
  if (!(await workflow.hasWorkers())) scope.emit({ type: 'notice', message: noWorkers });

  const endProgress = showProgress(shared, scope.emit);
  try {
    const ending = await untilAborted(workflow.ended(), scope.signal).catch(async (error) => {
      if (!scope.signal.aborted || job.lost.aborted) throw error;
      await workflow.cancel();
      return undefined;
    });
    await endProgress();
    return await outcomeOf(ending, shared, jobContext).finally(shared.clear);
  } finally {
    await endProgress();
  }
}

async function start(
  spec: JobSpec,
  ref: ExecutionRef,
  workflow: Workflow,
  { job, scope }: JobContext,
): Promise<void> {
  const shared = sharedStateOf(job.handover);
  if (await workflow.isRunning()) {
    const earlier = await shared.spec.get();
    const stopped = await shared.stopped.get();
    if (!stopped && canonical(earlier?.brief) === canonical(spec))
      return scope.emit({
        type: 'notice',
        message: 'The workers are still running this job, so this command follows its progress.',
      });
    await workflow.cancel();
  }
  await shared.clear();
  await shared.spec.put({ ticket: ref, brief: spec });
  await workflow.start(ref, spec);
}

async function outcomeOf(ending: Ending | undefined, shared: SharedState, { breaker }: JobContext) {
  if (!ending) return undefined;
  const [outcome, stopped, failure] = await Promise.all([
    shared.outcome.get(),
    shared.stopped.get(),
    shared.failure.get(),
  ]);
  if (stopped) breaker.stop(stopped);
  if (outcome) return outcome;
  if (failure) throw new (failure.isUsage ? UsageError : UnrepeatError)(failure.message);
  throw new UnrepeatError(`${explanations[ending]} Run the same command again to resume.`);
}

const explanations: Record<Ending, string> = {
  completed: 'The workers finished, but their result is no longer in the store.',
  cancelled: 'The workflow was cancelled or terminated in Temporal.',
  failed: 'A unit of work failed on every worker that took it. Their logs may say why.',
  gone: 'A worker did not find this job. Give the command and every worker the same --store, or each store a --task-queue of its own.',
};
