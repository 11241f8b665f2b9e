import { randomUUID } from 'node:crypto';
import { UnrepeatError } from '../../core/errors.js';
import { type Database, now, type Sql } from './database.js';
import type { Tables } from './tables.js';

type Role = Tables['leases']['role'];

/** A process's standing on a job. It ends when its row is deleted. Expiry only lets another process do that. */
export interface Lease {
  id: string;
  job: string;
  lost: AbortSignal;
  /** Inside a write: whether it still stands. */
  stands(sql: Sql): Promise<boolean>;
  /** Inside a write: throws unless it still stands. */
  expect(sql: Sql): Promise<void>;
  stopRenewing(): void;
}

/** A store that has failed this often in a row was closed. */
const mostFailures = 100;

const inMs = (ms: number): string => new Date(Date.now() + ms).toISOString();

export async function grant(sql: Sql, job: string, role: Role, ms: number): Promise<string> {
  const id = randomUUID();
  await sql
    .insertInto('leases')
    .values({ id, job, role, expires_at: inMs(ms) })
    .execute();
  return id;
}

export async function isLeased(sql: Sql, job: string, role: Role): Promise<boolean> {
  const leases = sql.selectFrom('leases').select('id').where('expires_at', '>', now());
  return (await leases.where((eb) => eb.and({ job, role })).executeTakeFirst()) !== undefined;
}

export async function revoke(sql: Sql, which: { job: string; role?: Role; id?: string }): Promise<void> {
  await sql
    .deleteFrom('leases')
    .where((eb) => eb.and(which))
    .execute();
}

/** Renews a granted lease, four times in its length, until it is lost or told to stop. */
export function kept({ write }: Database, job: string, id: string, ms: number): Lease {
  const loss = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  async function expiryIn(sql: Sql): Promise<string | undefined> {
    const row = await sql.selectFrom('leases').select('expires_at').where('id', '=', id).executeTakeFirst();
    if (!row) loss.abort(new UnrepeatError('Another process has taken over this job.'));
    return row?.expires_at;
  }

  async function renew(sql: Sql): Promise<void> {
    const expiry = await expiryIn(sql);
    await sql
      .updateTable('leases')
      .set({ expires_at: inMs(ms) })
      .where('id', '=', id)
      .execute();
    // If this renewal is late, the store may have been down, and then the silence of others says nothing.
    if (expiry !== undefined && expiry > inMs(ms / 2)) await dismissSilent(sql, job);
  }

  function renewSoon(failures: number): void {
    const again = (count: number): void => {
      if (timer) renewSoon(count);
    };
    if (loss.signal.aborted || failures === mostFailures) return;
    timer = setTimeout(() => {
      write(renew).then(
        () => again(0),
        () => again(failures + 1),
      );
    }, ms / 4).unref();
  }

  renewSoon(0);
  const stands = async (sql: Sql): Promise<boolean> => (await expiryIn(sql)) !== undefined;
  return {
    id,
    job,
    lost: loss.signal,
    stands,
    expect: (sql) => stands(sql).then(() => loss.signal.throwIfAborted()),
    stopRenewing() {
      clearTimeout(timer);
      timer = undefined;
    },
  };
}

/** That frees what they had reserved. */
async function dismissSilent(sql: Sql, job: string): Promise<void> {
  await sql
    .deleteFrom('leases')
    .where((eb) => eb.and({ job, role: 'worker' }))
    .where('expires_at', '<', now())
    .execute();
}
