import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { UnrepeatError } from '../core/errors.js';
import type { JobStore } from '../core/job.js';
import { fingerprint } from '../core/json.js';
import { redactedJson } from '../system/redact.js';
import { type Database, now, type Sql } from './database.js';
import { journal } from './journal.js';
import { ledger } from './ledger.js';

export function jobStore(database: Database): JobStore {
  return {
    async open(kind, settings, { fresh = false } = {}) {
      const { id, resumed } = await database.write(async (sql) => {
        const job = await claim(sql, database.agent, kind, settings);
        if (!fresh || !job.resumed) return job;
        await sql
          .updateTable('jobs')
          .set({ status: 'abandoned', owner: null })
          .where('id', '=', job.id)
          .execute();
        return claim(sql, database.agent, kind, settings);
      });
      return {
        id,
        resumed,
        journal: journal(database, id),
        ledger: ledger(database, id),
        async close(status) {
          await database.write((sql) =>
            sql.updateTable('jobs').set({ status, owner: null }).where('id', '=', id).execute(),
          );
        },
      };
    },
  };
}

async function claim(
  sql: Sql,
  agent: string,
  kind: string,
  settings: unknown,
): Promise<{ id: string; resumed: boolean }> {
  const owner = `${hostname()}:${process.pid}`;
  const identity = { agent, kind, fingerprint: fingerprint([kind, settings]), status: 'unfinished' as const };
  const job = await sql
    .selectFrom('jobs')
    .select(['id', 'owner'])
    .where((eb) => eb.and(identity))
    .executeTakeFirst();

  if (!job) {
    const id = randomUUID();
    await sql
      .insertInto('jobs')
      .values({ ...identity, id, owner, body: redactedJson(settings), created_at: now() })
      .execute();
    return { id, resumed: false };
  }
  if (job.owner && job.owner !== owner && isAlive(job.owner)) {
    throw new UnrepeatError(
      `This ${kind} is already under way in process ${job.owner}. Wait for it, or stop it first.`,
    );
  }
  await sql.updateTable('jobs').set({ owner }).where('id', '=', job.id).execute();
  await sql.deleteFrom('charges').where('job', '=', job.id).where('expires_at', 'is not', null).execute();
  return { id: job.id, resumed: true };
}

/** A SQLite file is shared within one machine, so an owner on another host is a copied store's past. */
function isAlive(owner: string): boolean {
  const split = owner.lastIndexOf(':');
  if (owner.slice(0, split) !== hostname()) return false;
  const pid = Number(owner.slice(split + 1));
  try {
    // A process that was killed still answers until its parent collects it.
    return process.platform === 'linux'
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}
