import type { Pruned, PruneOptions, PruneTarget } from '../../../core/upkeep.js';
import { type Backend, databaseOf } from '../backend.js';
import { batches, type Database, type Sql } from '../database.js';
import { addMarks } from '../erasure/marks.js';
import { OwnWords } from '../erasure/own-words.js';
import { keyOf, nameOf } from '../names.js';
import { agentsIn } from './agents.js';
import { ownedBy } from './catalogue.js';
import { deleteWhere } from './delete-where.js';
import type { Leaving } from './evidence.js';
import { leftovers } from './leftovers.js';
import { type Masked, mask } from './mask.js';
import { pruneJobs } from './prune-jobs.js';
import { doomedTraces, pruneTraces } from './prune-traces.js';
import { addQuotations, type Masking, newIds } from './quotations.js';
import { type Survey, survey } from './survey.js';

/** The traces go last, since all else is found by way of them, also when a prune that was stopped is run again. */
export async function prune(
  backend: Backend,
  agent: string,
  doomed: PruneTarget,
  options: PruneOptions,
): Promise<Pruned> {
  const databaseFor = (name: string): Database => {
    const real = databaseOf(backend, name);
    return options.dryRun ? { ...real, write: undone(real.write) } : real;
  };
  const database = databaseFor(agent);
  const leaving = await doomedTraces(database, doomed);
  const ids = new Set(leaving.map(({ id }) => id));
  const words = new OwnWords(options.isCommon);
  const siblings = await siblingsOf(database, doomed === 'everything' ? [] : leaving);
  if (doomed !== 'everything' && ids.size > 0) await addQuotations(database, words, siblings);
  const found = await survey(database, ids, words, options);

  const { reflections, rows } = await database.write((sql) =>
    pruneLeftovers(sql, backend, agent, doomed, { ...found, ids }),
  );
  const masked = words.isEmpty
    ? undefined
    : await maskAll(backend, databaseFor, agent, { words, siblings, ids });
  const jobs = await pruneJobs(database, doomed, { ...options, takesRuns: ids.size > 0 });
  const isOnlyByAge = doomed !== 'everything' && 'before' in doomed;
  const backups = isOnlyByAge && ids.size + rows + jobs.journals === 0 ? [] : await backend.backups.list();
  if (!options.dryRun) for (const backup of backups) await backend.backups.remove(backup);
  const traces = await pruneTraces(database, backend, { doomed, ids: [...ids] }, options);
  const rest = doomed === 'everything' && (await database.write((sql) => pruneRest(sql, backend, database)));
  if (!options.dryRun && options.scrub !== false) await backend.scrub();
  return { ...traces, reflections, ...jobs, ...rest, masked, ...(backups.length > 0 && { backups }) };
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

async function siblingsOf({ agent, read }: Database, leaving: readonly Leaving[]): Promise<Set<string>> {
  const siblings = new Set<string>();
  const own = read.selectFrom('traces').select('id').where('agent', '=', agent);
  for (const keys of batches([...new Set(leaving.map(({ task_key }) => task_key))]))
    for (const { id } of await own.where('task_key', 'in', keys).execute()) siblings.add(id);
  for (const { id } of leaving) siblings.delete(id);
  return siblings;
}

async function pruneLeftovers(
  sql: Sql,
  backend: Backend,
  agent: string,
  doomed: PruneTarget,
  { ids, marks, names, tasks }: Survey & { ids: ReadonlySet<string> },
): Promise<{ reflections: number; rows: number }> {
  const around = leftovers(sql, agent, backend);
  await addMarks(sql, agent, marks);
  await around.quoting(ids, tasks);
  await around.under(names);
  if (doomed === 'everything') return around.olderThan('9999');
  if ('before' in doomed) return around.olderThan(doomed.before);
  const { conversation: given } = doomed;
  const typed = given === undefined ? [] : [nameOf(agent, given), keyOf(agent, given)];
  await around.under(typed);
  // The id of a conversation that was singled out is closed to late outcomes and spans too.
  await addMarks(sql, agent, [...names, ...typed, ...[...ids].map((id) => nameOf(agent, id))]);
  const reflections = await around.reflectionsOn([...ids]);
  return { reflections, rows: reflections };
}

/** Comparisons and proofs keep copies of the agent's lessons, under agents of their own. */
async function maskAll(
  backend: Backend,
  databaseFor: (agent: string) => Database,
  agent: string,
  { words, siblings, ids }: Pick<Masking, 'words' | 'siblings'> & { ids: ReadonlySet<string> },
): Promise<Masked | undefined> {
  async function maskOf(name: string): Promise<Masked> {
    const database = databaseFor(name);
    const masking = {
      words,
      siblings,
      ...(await newIds(database, words)),
      isGoing: (id: string) => ids.has(id),
    };
    return database.write((sql) => mask(sql, backend, name, masking));
  }
  for (const other of await agentsIn(backend.read)) if (other.owner === agent) await maskOf(other.agent);
  const masked = await maskOf(agent);
  return masked.lessons.length + masked.types.length > 0 ? masked : undefined;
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
  await deleteWhere(
    sql,
    ownedBy('agent').filter((table) => !['jobs', 'traces', 'tallies', 'changes', 'erasures'].includes(table)),
    'agent',
    [agent],
  );
  return { lessons: rows.map(({ id }) => id) };
}
