import { setImmediate } from 'node:timers/promises';
import type { Pruned, PruneOptions, PruneTarget } from '../../../core/upkeep.js';
import type { Backend } from '../backend.js';
import { dropChanges } from '../browse/changes.js';
import { unlist } from '../browse/relist.js';
import { batches, type Database, type Sql } from '../database.js';
import { addMarks, runMark } from '../erasure/marks.js';
import { ownedBy } from './catalogue.js';
import { deleteWhere } from './delete-where.js';
import { citationsIn, type Leaving, markPruned } from './evidence.js';

function doomedIn(sql: Sql, agent: string, doomed: PruneTarget) {
  const all = sql.selectFrom('traces').select(['id', 'task_key']).where('agent', '=', agent);
  if (doomed === 'everything' || !('before' in doomed)) return all;
  return all.where(({ fn }) => fn.coalesce('changed_at', 'created_at'), '<', doomed.before);
}

export async function doomedTraces({ agent, read }: Database, doomed: PruneTarget): Promise<Leaving[]> {
  const all = doomedIn(read, agent, doomed);
  if (doomed === 'everything' || 'before' in doomed) return all.execute();
  const found: Leaving[] = [];
  for (const some of batches([...new Set(doomed.trajectories)]))
    found.push(...(await all.where('id', 'in', some).execute()));
  return found;
}

/** One that has grown since it was chosen for its age stays. */
export async function pruneTraces(
  database: Database,
  { terms }: Backend,
  { doomed, ids }: { doomed: PruneTarget; ids: readonly string[] },
  { marksOf, signal }: PruneOptions,
): Promise<Pick<Pruned, 'trajectories' | 'lessons'>> {
  const { agent } = database;
  const citations = doomed === 'everything' ? new Map() : await citationsIn(database);
  const lessons = new Set<string>();
  let trajectories = 0;
  for (const some of batches(ids)) {
    await setImmediate();
    signal?.throwIfAborted();
    trajectories += await database.write(async (sql) => {
      const leaving = await doomedIn(sql, agent, doomed).where('id', 'in', some).execute();
      for (const trace of leaving)
        for (const id of await markPruned(sql, agent, trace, { citations, marksOf })) lessons.add(id);
      const gone = leaving.map(({ id }) => id);
      await addMarks(
        sql,
        agent,
        gone.map((id) => runMark(agent, id)),
      );
      await unlist(sql, agent, terms, gone);
      await dropChanges(sql, agent, gone);
      await deleteWhere(sql, [...ownedBy('trace'), 'conversations'], 'trace', gone);
      await deleteWhere(sql, ['traces'], 'id', gone);
      return gone.length;
    });
  }
  return { trajectories, lessons: [...lessons].sort() };
}
