import { setMaxListeners } from 'node:events';
import type { Claim, Job } from '../../core/job.js';
import type { Scope } from '../../core/scope.js';
import type { Account } from './account.js';

export interface Spending {
  job: string;
  /** Made since this command took the job. Those answered from the journal are left out. */
  modelCalls: number;
  /** What the job has paid for, over all its processes. */
  spent: Account;
}

export function claimOf({ fresh, cluster }: Claim & { cluster?: object }): Claim {
  return { fresh, shared: cluster !== undefined };
}

/** Does the work and closes the job. It stays unfinished while anything lacks a verdict, so that the same settings resume it. */
export async function inJob<Report extends { errors: number }>(
  job: Job,
  outer: Scope,
  work: (scope: Scope) => Promise<Report>,
): Promise<Spending & Report> {
  let finished = false;
  try {
    const before = await spentOn(job);
    const report = await work({ ...outer, signal: signalOn(job, outer.signal) });
    job.lost.throwIfAborted();
    const spent = await spentOn(job);
    finished = report.errors === 0;
    return { job: job.id, modelCalls: callsIn(spent) - callsIn(before), spent, ...report };
  } finally {
    await job.close(finished ? 'finished' : 'unfinished');
  }
}

/** Also aborts when the job is lost. */
export function signalOn(job: Job, outer: AbortSignal): AbortSignal {
  const signal = AbortSignal.any([outer, job.lost]);
  setMaxListeners(0, signal); // Every call in flight listens to it, which is no leak.
  return signal;
}

async function spentOn({ ledger }: Job): Promise<Account> {
  return Object.fromEntries((await ledger.spent()).map(({ role, ...account }) => [role, account]));
}

const callsIn = (account: Account): number =>
  Object.values(account).reduce((sum, { calls }) => sum + calls, 0);
