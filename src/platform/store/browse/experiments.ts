import type { ExperimentHead, ExperimentStore, Spend } from '../../../core/experiment.js';
import { redactedJson } from '../../redaction/redact.js';
import { type Database, now } from '../database.js';

export function experimentStore(database: Database): ExperimentStore {
  const { agent, read, write } = database;
  return {
    put: (job, key, value) =>
      write(async (sql) => {
        const row = { body: redactedJson(value), created_at: now() };
        await sql
          .insertInto('experiment_records')
          .values({ agent, job, key, ...row })
          .onConflict((on) => on.columns(['job', 'key']).doUpdateSet(row))
          .execute();
      }),

    list: (which) => heads(database, which),

    async records(job) {
      const query = read.selectFrom('experiment_records').select('body').where('job', '=', job);
      const own = query.where('agent', '=', agent).where('key', '!=', 'plan');
      return (await own.orderBy('created_at').orderBy('key').execute()).map(({ body }) => JSON.parse(body));
    },

    spending: () => spending(database),
  };
}

async function heads(
  { agent, read }: Database,
  which: { limit: number } | { job: string },
): Promise<ExperimentHead[]> {
  const plans = read
    .selectFrom('experiment_records as plans')
    .innerJoin('jobs', 'jobs.id', 'plans.job')
    .select(['plans.job', 'plans.body', 'jobs.status', 'jobs.created_at'])
    .select(({ selectFrom }) => {
      const own = selectFrom('experiment_records as own').whereRef('own.job', '=', 'plans.job');
      const leases = selectFrom('leases').whereRef('leases.job', '=', 'plans.job');
      return [
        leases.select(({ fn }) => fn.max('expires_at').as('leased')).as('leased'),
        own.select(({ fn }) => fn.countAll().as('count')).as('count'),
        own.select(({ fn }) => fn.max('own.created_at').as('latest')).as('latest'),
      ];
    })
    .where('plans.agent', '=', agent)
    .where('plans.key', '=', 'plan')
    .orderBy('jobs.created_at', 'desc');
  const rows = await ('job' in which
    ? plans.where('plans.job', '=', which.job)
    : plans.limit(which.limit)
  ).execute();
  return rows.map(({ job, body, status, leased, created_at, count, latest }) => ({
    job,
    status: status === 'unfinished' && (leased ?? '') > now() ? 'running' : status,
    startedAt: created_at,
    updatedAt: latest ?? created_at,
    plan: JSON.parse(body),
    records: Number(count) - 1,
  }));
}

async function spending({ agent, read }: Database): Promise<Spend[]> {
  const rows = await read
    .selectFrom('charges')
    .innerJoin('jobs', 'jobs.id', 'charges.job')
    .select(({ fn }) => [
      'jobs.kind',
      fn.sum('calls').as('calls'),
      fn.sum('calls').filterWhere('cost', 'is', null).as('unpriced'),
      fn.sum('input_tokens').as('input'),
      fn.sum('output_tokens').as('output'),
      fn.sum('cost').as('cost'),
    ])
    .where('jobs.agent', '=', agent)
    .where('charges.lease', 'is', null)
    .groupBy('jobs.kind')
    .orderBy('jobs.kind')
    .execute();
  return rows.map(({ kind, calls, unpriced, input, output, cost }) => ({
    kind,
    calls: Number(calls),
    inputTokens: Number(input),
    outputTokens: Number(output),
    cost: Number(cost),
    unpriced: Number(unpriced),
  }));
}
