import { setImmediate } from 'node:timers/promises';
import { sql as raw } from 'kysely';
import type { Trace } from '../../core/trial.js';
import type { Doomed, Pruned, PruneOptions } from '../../core/upkeep.js';
import { type Backend, databaseOf } from '../backend.js';
import { dropChanges } from '../browse/changes.js';
import { unlist } from '../browse/relist.js';
import { batches, type Database, type Sql } from '../database.js';
import { isRunning } from '../owner.js';
import { ownedBy, type Table } from './catalogue.js';
import { citationsIn, type Leaving, markPruned } from './evidence.js';
import { leftovers } from './leftovers.js';

const pageSize = 500;

export async function prune(
  backend: Backend,
  agent: string,
  doomed: Doomed,
  options: PruneOptions,
): Promise<Pruned> {
  const real = databaseOf(backend, agent);
  const database = options.dryRun ? { ...real, write: undone(real.write) } : real;
  // First, since it finds them by way of the traces.
  const reflections = await database.write(async (sql) => {
    const around = leftovers(sql, agent, backend, options.marksOf);
    if (doomed === 'everything') return around.olderThan('9999');
    return 'before' in doomed
      ? around.olderThan(doomed.before)
      : around.of(await named(sql, agent, doomed.trajectories));
  });
  const jobs = await pruneJobs(database, doomed, options);
  const traces = await pruneTraces(database, backend, doomed, options);
  const rest = doomed === 'everything' && (await database.write((sql) => pruneRest(sql, backend, database)));
  if (!options.dryRun) await backend.scrub();
  return { ...traces, reflections, ...jobs, ...rest };
}

/** A dry run does the same work, and rolls each transaction back. */
function undone(write: Database['write']): Database['write'] {
  return async <T>(work: (sql: Sql) => Promise<T>) => {
    const done: { result?: T } = {};
    await write(async (sql) => {
      done.result = await work(sql);
      throw done;
    }).catch((error) => error === done || Promise.reject(error));
    return done.result as T;
  };
}

async function named(sql: Sql, agent: string, ids: readonly string[]): Promise<(Trace & { id: string })[]> {
  const own = sql.selectFrom('traces').select(['id', 'body']).where('agent', '=', agent);
  const rows = await Promise.all(batches(ids).map((some) => own.where('id', 'in', some).execute()));
  return rows.flat().map(({ id, body }) => ({ ...JSON.parse(body), id }));
}

async function erase(
  sql: Sql,
  tables: readonly Table[],
  column: string,
  values: readonly string[],
): Promise<void> {
  for (const table of values.length > 0 ? tables : [])
    await raw`delete from ${raw.table(table)} where ${raw.ref(column)} in (${raw.join(values)})`.execute(sql);
}

async function pruneTraces(
  database: Database,
  { terms }: Backend,
  doomed: Doomed,
  { marksOf, signal }: PruneOptions,
): Promise<Pick<Pruned, 'trajectories' | 'lessons'>> {
  const citations = doomed === 'everything' ? new Map() : await citationsIn(database);
  const lessons = new Set<string>();
  let trajectories = 0;
  for (const part of partsOf(doomed))
    for (let after: Leaving | undefined = { task_key: '', id: '' }; after; ) {
      await setImmediate();
      signal?.throwIfAborted();
      const from: Leaving = after;
      const page: Leaving[] = await database.write(async (sql) => {
        const leaving = await nextLeaving(sql, database.agent, part, from);
        for (const trace of leaving)
          for (const id of await markPruned(sql, database.agent, trace, { citations, marksOf }))
            lessons.add(id);
        const ids = leaving.map(({ id }) => id);
        await unlist(sql, database.agent, terms, ids);
        await dropChanges(sql, database.agent, ids);
        await erase(sql, [...ownedBy('trace'), 'conversations'], 'trace', ids);
        await erase(sql, ['traces'], 'id', ids);
        return leaving;
      });
      trajectories += page.length;
      after = page[pageSize - 1];
    }
  return { trajectories, lessons: [...lessons].sort() };
}

function partsOf(doomed: Doomed): Doomed[] {
  if (doomed === 'everything' || 'before' in doomed) return [doomed];
  return batches([...new Set(doomed.trajectories)]).map((trajectories) => ({ trajectories }));
}

function nextLeaving(sql: Sql, agent: string, doomed: Doomed, { task_key, id }: Leaving): Promise<Leaving[]> {
  const all = sql
    .selectFrom('traces')
    .select(['id', 'task_key'])
    .where('agent', '=', agent)
    .where(({ eb, refTuple, tuple }) => eb(refTuple('task_key', 'id'), '>', tuple(task_key, id)))
    .orderBy('task_key')
    .orderBy('id')
    .limit(pageSize);
  if (doomed === 'everything') return all.execute();
  if ('before' in doomed)
    return all.where(({ fn }) => fn.coalesce('changed_at', 'created_at'), '<', doomed.before).execute();
  return all.where('id', 'in', doomed.trajectories).execute();
}

/** A journal cannot be searched for one trajectory, so that costs every journal. The record of the spending stays. */
async function pruneJobs(
  { agent, read, write }: Database,
  doomed: Doomed,
  { unfinished }: PruneOptions,
): Promise<Pick<Pruned, 'journals' | 'unfinishedJobs' | 'runningJobs'>> {
  const isNamed = doomed !== 'everything' && 'trajectories' in doomed;
  const before = doomed !== 'everything' && 'before' in doomed ? doomed.before : '9999';
  const counts = { journals: 0, unfinishedJobs: 0, runningJobs: 0 };

  // Judged inside the write, since a job may be resumed at any moment.
  async function fateOf(sql: Sql, id: string): Promise<keyof typeof counts> {
    const query = sql.selectFrom('jobs').select(['id', 'status', 'owner']).where('id', '=', id);
    const job = await query.executeTakeFirst();
    const isOpen = job?.status === 'unfinished';
    if (isOpen && (await isRunning(sql, job))) return 'runningJobs';
    if (isOpen && !unfinished) return 'unfinishedJobs';
    const stays = isNamed && !isOpen;
    const tables = ownedBy('job').filter((table) => !stays || table !== 'charges');
    await erase(sql, tables, 'job', [id]);
    if (!stays) await erase(sql, ['jobs'], 'id', [id]);
    return 'journals';
  }

  const all = read.selectFrom('jobs').select('id').where('agent', '=', agent);
  for (const { id } of await all.where('created_at', '<', before).execute())
    counts[await write((sql) => fateOf(sql, id))]++;
  return counts;
}

async function pruneRest(sql: Sql, backend: Backend, database: Database): Promise<Pick<Pruned, 'lessons'>> {
  const { agent } = database;
  const rows = await sql
    .selectFrom('lessons')
    .select('id')
    .where('agent', '=', agent)
    .orderBy('id')
    .execute();
  for (const { id } of rows) await backend.text.forget(sql, agent, 'lesson', id);
  await backend.vectors(database).clear(sql);
  // A trace that came a moment ago stays whole and counted, and unfinished jobs stay unless they were asked for.
  await erase(
    sql,
    ownedBy('agent').filter((table) => !['jobs', 'traces', 'tallies', 'changes'].includes(table)),
    'agent',
    [agent],
  );
  return { lessons: rows.map(({ id }) => id) };
}
