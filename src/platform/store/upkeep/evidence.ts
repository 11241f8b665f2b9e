import type { Lesson } from '../../../core/lesson.js';
import type { PruneOptions } from '../../../core/upkeep.js';
import type { Database, Sql } from '../database.js';

export interface Leaving {
  id: string;
  task_key: string;
}

/** Which versions of which lessons rest on a trajectory or a task, by its id or its key. */
export type Citations = Map<string, { id: string; version: number }[]>;

export async function citationsIn({ agent, read }: Database): Promise<Citations> {
  const citations: Citations = new Map();
  const rows = await read.selectFrom('lesson_versions').select('body').where('agent', '=', agent).execute();
  for (const { body } of rows) {
    const { id, version, evidence, sources = [] }: Lesson = JSON.parse(body);
    for (const name of new Set([...evidence.map(({ trajectory }) => trajectory), ...sources]))
      citations.set(name, [...(citations.get(name) ?? []), { id, version }]);
  }
  return citations;
}

/**
 * Marks a lesson's evidence as pruned, and has it remember the task, so that it is never tested on that one.
 * It makes no new version, since the words stay. Returns the lessons whose latest version cites the trace.
 */
export async function markPruned(
  sql: Sql,
  agent: string,
  { id: trace, task_key }: Leaving,
  { citations, marksOf }: Pick<PruneOptions, 'marksOf'> & { citations: Citations },
): Promise<string[]> {
  const citing = new Set([trace, task_key].flatMap((name) => citations.get(name) ?? []));
  if (citing.size === 0) return [];
  const stored = await sql
    .selectFrom('traces')
    .select('body')
    .where('id', '=', trace)
    .executeTakeFirstOrThrow();
  const marks = marksOf(JSON.parse(stored.body));
  const bereft: string[] = [];
  for (const { id, version } of citing) {
    const key = { agent, id, version };
    const row = await sql
      .selectFrom('lesson_versions')
      .select('body')
      .where((eb) => eb.and(key))
      .executeTakeFirstOrThrow();
    const lesson: Lesson = JSON.parse(row.body);
    const evidence = lesson.evidence.map((one) =>
      one.trajectory === trace ? { ...one, pruned: true } : one,
    );
    const prunedTasks = [...new Set([...(lesson.prunedTasks ?? []), ...marks])];
    const body = JSON.stringify({ ...lesson, evidence, prunedTasks });
    await sql
      .updateTable('lesson_versions')
      .set({ body })
      .where((eb) => eb.and(key))
      .execute();
    const latest = await sql
      .updateTable('lessons')
      .set({ body })
      .where((eb) => eb.and(key))
      .executeTakeFirst();
    if (latest.numUpdatedRows > 0n && evidence.some(({ trajectory }) => trajectory === trace))
      bereft.push(id);
  }
  return bereft;
}
