import { setMaxListeners } from 'node:events';
import type { Emit } from '../../core/events.js';
import type { Job } from '../../core/job.js';
import type { Scope } from '../../core/scope.js';
import type { Account } from '../account.js';

export interface Spending {
  job: string;
  /** Made by this process. Those answered from the journal are left out. */
  modelCalls: number;
  /** What the job has paid for, over all its processes. */
  spent: Account;
}

/** Does the work and closes the job. It stays unfinished while anything lacks a verdict, so that the same settings resume it. */
export async function inJob<Report extends { errors: number }>(
  job: Job,
  outer: Scope,
  work: (scope: Scope) => Promise<Report>,
): Promise<Spending & Report> {
  setMaxListeners(0, outer.signal); // Every call in flight listens to it, which is no leak.
  let modelCalls = 0;
  const emit: Emit = (event) => {
    if (event.type === 'model_called' && !event.replayed) modelCalls++;
    outer.emit(event);
  };
  let finished = false;
  try {
    const report = await work({ ...outer, emit });
    const spent = Object.fromEntries(
      (await job.ledger.spent()).map(({ role, ...account }) => [role, account]),
    );
    finished = report.errors === 0;
    return { job: job.id, modelCalls, spent, ...report };
  } finally {
    await job.close(finished ? 'finished' : 'unfinished');
  }
}
