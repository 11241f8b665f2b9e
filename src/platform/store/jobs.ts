import { randomUUID } from 'node:crypto';
import { UnrepeatError } from '../../core/errors.js';
import type { Claim, Job, JobStore } from '../../core/job.js';
import { fingerprint } from '../../core/json.js';
import { redactedJson } from '../redaction/redact.js';
import { type Database, now, type Sql } from './database.js';
import { dismissWorkers, handover } from './handover.js';
import { journal } from './journal.js';
import { grant, isLeased, kept, type Lease, revoke } from './lease.js';
import { ledger } from './ledger.js';
import { hasLiveOwner, nameOf, thisProcess } from './owner.js';
import { pace } from './pace.js';
import type { Tables } from './tables.js';

type Row = Tables['jobs'];

/** How long an owner on another machine may be silent before its job can be taken over. */
const ownerLeaseMs = 60_000;

export function jobStore(database: Database): JobStore {
  const { agent, read, write } = database;
  return {
    async open(kind, settings, claim = {}) {
      const { id, resumed, granted } = await write(async (sql) => {
        const job = await claimed(sql, { agent, kind, settings }, claim);
        return { ...job, granted: await grant(sql, job.id, 'owner', ownerLeaseMs) };
      });
      const lease = kept(database, id, granted, ownerLeaseMs);
      return { ...jobOn(database, lease, (sql, status) => release(sql, id, status)), resumed };
    },

    async join(id, leaseMs) {
      const granted = await write(
        async (sql) => (await unfinished(sql, { id, agent })) && grant(sql, id, 'worker', leaseMs),
      );
      if (!granted) return undefined;
      return { ...jobOn(database, kept(database, id, granted, leaseMs)), resumed: true };
    },

    agentOf: async (id) => (await unfinished(read, { id }))?.agent,
  };
}

function jobOn(
  database: Database,
  lease: Lease,
  closing?: (sql: Sql, status: Row['status']) => Promise<void>,
): Omit<Job, 'resumed'> {
  return {
    id: lease.job,
    journal: journal(database, lease),
    ledger: ledger(database, lease),
    handover: handover(database, lease),
    pace: (model, callsPerMinute) => pace(database, lease.job, model, callsPerMinute),
    lost: lease.lost,
    close(status) {
      lease.stopRenewing();
      return database.write(async (sql) => {
        if (await lease.stands(sql)) await closing?.(sql, status);
        await revoke(sql, { job: lease.job, id: lease.id });
      });
    },
  };
}

function unfinished(sql: Sql, like: Partial<Row>) {
  const jobs = sql.selectFrom('jobs').select(['id', 'agent', 'kind', 'owner']);
  return jobs.where((eb) => eb.and({ ...like, status: 'unfinished' })).executeTakeFirst();
}

async function claimed(
  sql: Sql,
  { agent, kind, settings }: { agent: string; kind: string; settings: unknown },
  { fresh, shared }: Claim,
): Promise<{ id: string; resumed: boolean }> {
  const identity = { agent, kind, fingerprint: fingerprint([kind, settings]) };
  const job = await unfinished(sql, identity);
  if (job) {
    await expectFree(sql, job, { fresh, shared });
    await revoke(sql, { job: job.id, role: 'owner' });
    if (fresh || !shared) await startAlone(sql, job.id);
    if (fresh) await release(sql, job.id, 'abandoned');
  }
  const owner = thisProcess();
  if (job && !fresh) {
    await sql.updateTable('jobs').set({ owner }).where('id', '=', job.id).execute();
    return { id: job.id, resumed: true };
  }
  const id = randomUUID();
  await sql
    .insertInto('jobs')
    .values({ ...identity, id, owner, status: 'unfinished', body: redactedJson(settings), created_at: now() })
    .execute();
  return { id, resumed: false };
}

async function expectFree(sql: Sql, job: Pick<Row, 'id' | 'kind' | 'owner'>, claim: Claim): Promise<void> {
  const { id, kind, owner } = job;
  if (owner && owner !== thisProcess() && (await hasLiveOwner(sql, job))) {
    throw new UnrepeatError(
      `This ${kind} job is already running in process ${nameOf(owner)}. Wait for it, or stop it first. If it died on another machine, try again in a minute.`,
    );
  }
  if (!claim.shared && !claim.fresh && (await isLeased(sql, id, 'worker')))
    throw new UnrepeatError(
      `This ${kind} job is running on workers. Add --temporal to follow it or to stop it.`,
    );
}

/** The key may be another by now, so an earlier process's holds go too. */
async function startAlone(sql: Sql, job: string): Promise<void> {
  await dismissWorkers(sql, job);
  await sql.deleteFrom('paces').where('job', '=', job).execute();
}

async function release(sql: Sql, id: string, status: Row['status']): Promise<void> {
  await sql.updateTable('jobs').set({ status, owner: null }).where('id', '=', id).execute();
}
