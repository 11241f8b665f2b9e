import { randomUUID } from 'node:crypto';
import { type RawBuilder, sql as raw } from 'kysely';
import { fingerprint } from '../../../core/json.js';
import type { Backend } from '../backend.js';
import type { Sql } from '../database.js';
import type { Retry } from './dialect.js';

export const receiptTable =
  'create table receipts (writer text primary key, number bigint not null, at timestamptz not null)';

interface Lane {
  id: string;
  writes: number;
  last: Promise<unknown>;
}

interface Writer {
  write: Backend['write'];
  /** Waits for the writes asked for so far, however they end. */
  settled(): Promise<unknown>;
}

export const lockKey = (...names: string[]): RawBuilder<unknown> =>
  raw`${String(BigInt(`0x${fingerprint(['unrepeat', ...names], 15)}`))}::bigint`;

/**
 * Writers of one agent take turns, first within the process and then by a lock, and a migration excludes them all.
 * A write whose connection breaks is made again. Its commit may have gone through, so each leaves a receipt.
 */
export function writer(
  database: Sql,
  schema: string,
  { retry, expect }: { retry: Retry; expect(version: number): void },
): Writer {
  const lanes = new Map<string, Lane>();

  async function once<T>(agent: string, lane: Lane, work: (sql: Sql) => Promise<T>): Promise<T> {
    lane.writes++;
    const number = lane.writes;
    let result: T;
    return retry(() =>
      database.transaction().execute(async (sql) => {
        await raw`select pg_advisory_xact_lock_shared(${lockKey(schema)}),
          pg_advisory_xact_lock(${lockKey(schema, agent)})`.execute(sql);
        const { rows } = await raw<{ version: number }>`
          insert into receipts values (${lane.id}, ${number}, now())
          on conflict (writer) do update set number = excluded.number, at = excluded.at
          where receipts.number < excluded.number
          returning (select version from schema_version) as version`.execute(sql);
        if (rows[0]) {
          expect(rows[0].version);
          result = await work(sql);
        }
        return result;
      }),
    );
  }

  return {
    settled: () => Promise.all([...lanes.values()].map(({ last }) => last)),
    write(agent, work) {
      const lane = lanes.get(agent) ?? { id: randomUUID(), writes: 0, last: Promise.resolve() };
      const written = lane.last.then(() => once(agent, lane, work));
      lane.last = written.catch(() => {});
      lanes.set(agent, lane);
      return written;
    },
  };
}

export async function dropOldReceipts(sql: Sql): Promise<void> {
  await raw`delete from receipts where writer in (
    select writer from receipts where at < now() - interval '1 day' for update skip locked)`.execute(sql);
}
