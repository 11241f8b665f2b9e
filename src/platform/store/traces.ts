import { type RawBuilder, sql as raw } from 'kysely';
import { UsageError } from '../../core/errors.js';
import type { TraceFilter, TraceHead, TracePosition, TraceStore } from '../../core/store.js';
import type { Trace } from '../../core/trial.js';
import { addTraces } from './add-trace.js';
import { linkImported } from './conversations.js';
import { batches, type Database, type Sql } from './database.js';
import { isRunRow } from './sub-agents.js';
import { appendVerdict, verdictsOf, withdrawVerdict } from './verdicts.js';

const pageSizes = { body: 100, head: 500 };

/** Our own actors make each attempt afresh, even one that turns out as a pruned one did. */
const isOwnAttempt = ({ source }: Trace): boolean => source.format === 'unrepeat' && source.id === undefined;

export function traceStore(database: Database): TraceStore {
  const { agent, write } = database;
  return {
    add: (traces, { imported } = {}) =>
      write(async (sql) => {
        const results = [];
        for (const batch of batches(traces, 100))
          results.push(...(await addTraces(sql, agent, batch, (trace) => !imported && isOwnAttempt(trace))));
        const stored = results.filter(({ change }) => change !== 'pruned').map(({ id }) => id);
        for (const ids of batches(stored)) await linkImported(sql, agent, ids);
        return results;
      }),

    async *read(filter = {}) {
      for await (const { id, taskKey, json, verdict } of rows(database, 'body', filter))
        yield { ...JSON.parse(json), id, taskKey, ...(verdict && { verdict }) };
    },

    async *heads(filter = {}) {
      for await (const { json, ...row } of rows(database, 'head', filter))
        yield Object.assign(row, JSON.parse(json));
    },

    count: () => countWhere(database, raw`1 = 1`),
    countRuns: () => countWhere(database, isRunRow),

    judge: (id, kind, verdict) => writeTo(database, id, (sql) => appendVerdict(sql, id, kind, verdict)),
    withdraw: (id) => writeTo(database, id, (sql) => withdrawVerdict(sql, id)),
  };
}

async function countWhere({ agent, read }: Database, condition: RawBuilder<boolean>) {
  const rows = await read
    .selectFrom('traces')
    .select(({ fn }) => ['passed', fn.countAll().as('count')])
    .where('agent', '=', agent)
    .where(condition)
    .groupBy('passed')
    .execute();
  const count = (passed: number | null): number =>
    Number(rows.find((row) => row.passed === passed)?.count ?? 0);
  return { passed: count(1), failed: count(0), unknown: count(null) };
}

function writeTo({ agent, write }: Database, id: string, change: (sql: Sql) => Promise<void>): Promise<void> {
  return write(async (sql) => {
    const found = await sql.selectFrom('traces').select('agent').where('id', '=', id).executeTakeFirst();
    if (found?.agent !== agent)
      throw new UsageError(`The agent "${agent}" has no run ${id}. Check the id, or name another agent.`);
    await change(sql);
  });
}

type Row = Omit<TraceHead, 'source'> & { json: string };

const stands = (
  order: '>' | '>=' | '<=',
  { taskKey, id }: TracePosition = { taskKey: '', id: '' },
): RawBuilder<boolean> => raw`(task_key, id) ${raw.raw(order)} (${taskKey}, ${id})`;

async function* rows(
  { agent, read }: Database,
  column: keyof typeof pageSizes,
  filter: TraceFilter,
): AsyncIterable<Row> {
  const { ids, idPrefix, taskKey, passed, stretch } = filter;
  // With the bare column, SQLite walks all of the agent's runs in order to spare itself a sort.
  const isFew = idPrefix !== undefined || (ids !== undefined && ids.length <= 1000);
  let all = read
    .selectFrom('traces')
    .select(['id', 'task_key as taskKey', 'created_at as at', `${column} as json`])
    .where(isFew ? raw`agent || ''` : 'agent', '=', agent);
  // Ids are hexadecimal, so a `z` sorts after every one with the prefix.
  if (idPrefix !== undefined) all = all.where('id', '>=', idPrefix).where('id', '<', `${idPrefix}z`);
  if (taskKey !== undefined) all = all.where('task_key', '=', taskKey);
  if (stretch) all = all.where(stands('<=', stretch.last));
  if (passed === null) all = all.where('passed', 'is', null);
  if (typeof passed === 'boolean') all = all.where('passed', '=', Number(passed));

  for (const query of ids ? batches(ids, 10_000).map((some) => all.where('id', 'in', some)) : [all]) {
    for (let from: RawBuilder<boolean> | undefined = stands('>=', stretch?.first); from; ) {
      const page: Omit<Row, 'verdicts'>[] = await query
        .where(from)
        .orderBy('task_key')
        .orderBy('id')
        .limit(pageSizes[column])
        .execute();
      if (page.length === 0) break;
      const judged = await verdictsOf(
        read,
        page.map((row) => row.id),
      );
      for (const row of page) {
        const { verdict, verdicts = [] } = judged.get(row.id) ?? {};
        yield { ...row, verdict, verdicts };
      }
      const last = page[pageSizes[column] - 1];
      from = last && stands('>', last);
    }
  }
}
