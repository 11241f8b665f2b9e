import { randomUUID } from 'node:crypto';
import { UnrepeatError, UsageError } from '../core/errors.js';
import { canonical } from '../core/json.js';
import { untilAborted } from '../core/scope.js';
import type { Order, Site } from '../platform/jobs/operation.js';
import { type Brief, briefOf } from './brief.js';
import { type Desk, deskOf, type Ticket } from './desk.js';
import { showProgress } from './progress.js';

/** How a workflow ended. `gone` is a worker that did not find the job. */
export type Ending = 'completed' | 'cancelled' | 'failed' | 'gone';

/** A job's workflow, as a command sees it. */
export interface Workflow {
  isRunning(): Promise<boolean>;
  hasWorkers(): Promise<boolean>;
  start(ticket: Ticket, brief: Brief): Promise<void>;
  ended(): Promise<Ending>;
  /** Returns when it has ended. */
  cancel(): Promise<void>;
}

const noWorkers =
  'No worker has been seen. The job waits until one starts: unrepeat worker --temporal ADDRESS';

/** The command's side of an operation on workers. It follows a workflow that an earlier command left running. */
export async function dispatch(order: Order, site: Site, workflow: Workflow, timeoutMs: number) {
  const { job, scope } = site;
  const desk = deskOf(job.handover);
  await start(briefOf(order), { job: job.id, execution: randomUUID(), timeoutMs }, workflow, site);
  if (!(await workflow.hasWorkers())) scope.emit({ type: 'notice', message: noWorkers });

  const endProgress = showProgress(desk, scope.emit);
  try {
    const ending = await untilAborted(workflow.ended(), scope.signal).catch(async (error) => {
      if (!scope.signal.aborted || job.lost.aborted) throw error;
      await workflow.cancel();
      return undefined;
    });
    await endProgress();
    return await outcomeOf(ending, desk, site).finally(desk.clear);
  } finally {
    await endProgress();
  }
}

async function start(brief: Brief, ticket: Ticket, workflow: Workflow, { job, scope }: Site): Promise<void> {
  const desk = deskOf(job.handover);
  if (await workflow.isRunning()) {
    const [earlier, stopped] = [await desk.brief.get(), await desk.stopped.get()];
    if (!stopped && canonical(earlier?.brief) === canonical(brief))
      return scope.emit({ type: 'notice', message: 'The workers are still at this job. Following it.' });
    await workflow.cancel();
  }
  await desk.clear();
  await desk.brief.put({ ticket, brief });
  await workflow.start(ticket, brief);
}

async function outcomeOf(ending: Ending | undefined, desk: Desk, { breaker }: Site) {
  if (!ending) return undefined;
  const [outcome, stopped, failure] = await Promise.all([
    desk.outcome.get(),
    desk.stopped.get(),
    desk.failure.get(),
  ]);
  if (stopped) breaker.stop(stopped);
  if (outcome) return outcome;
  if (failure) throw new (failure.isUsage ? UsageError : UnrepeatError)(failure.message);
  throw new UnrepeatError(`${explanations[ending]} Run the same command to go on from here.`);
}

const explanations: Record<Ending, string> = {
  completed: 'The workers finished, but their result is no longer in the store.',
  cancelled: 'The workflow was stopped from outside.',
  failed: 'A unit was lost on every worker that took it. Their logs may say why.',
  gone: 'A worker did not find this job. Give the command and every worker the same --store, or each store a --task-queue of its own.',
};
