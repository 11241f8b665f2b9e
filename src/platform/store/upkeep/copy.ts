import { sql as raw } from 'kysely';
import { UnrepeatError } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { vectorIn } from '../../parsing/vector-text.js';
import { type Backend, databaseOf } from '../backend.js';
import { noteChanges } from '../browse/changes.js';
import type { Sql } from '../database.js';
import { searchedWords } from '../lessons.js';
import type { Tables } from '../tables.js';
import { allTables, copiedTables, type Table } from './catalogue.js';
import { pagesOf } from './pages.js';

/**
 * Copies every agent's rows as they were at one moment, and returns how many each table had. The source
 * can go on being used. The target must be empty, and it gets all or nothing.
 */
export function copyRows(
  from: Backend,
  to: Backend,
  { signal, emit }: Scope,
): Promise<Record<string, number>> {
  return from.read
    .transaction()
    .setAccessMode('read only')
    .execute((source) =>
      to.write('', async (target) => {
        await expectEmpty(target, to.name);
        const counts: Record<string, number> = {};
        for (const table of copiedTables) {
          const total = await countOf(source, table);
          let done = 0;
          for await (const page of pagesOf(source, table)) {
            signal.throwIfAborted();
            await target
              .insertInto(table)
              .values(page as never)
              .execute();
            await reindex[table]?.(target, page as never, to);
            done += page.length;
            emit({ type: 'progress', label: `Copying ${table}`, done, total });
          }
          counts[table] = await countOf(target, table);
          if (counts[table] !== total)
            throw new UnrepeatError(
              `${to.name} was written to during the copy, so the copy was undone. Stop its writers first.`,
            );
        }
        return counts;
      }),
    );
}

/** Each database searches in its own way, so its indexes are built from the rows. */
const reindex: { [Name in Table]?: (sql: Sql, rows: Tables[Name][], to: Backend) => Promise<void> } = {
  traces: (sql, rows) =>
    noteChanges(
      sql,
      rows.map(({ id }) => id),
    ),
  async lessons(sql, rows, { text }) {
    for (const { agent, id, body } of rows)
      await text.put(sql, agent, 'lesson', id, searchedWords(JSON.parse(body)));
  },
  async reflections(sql, rows, { text }) {
    for (const { agent, task_key, body } of rows)
      await text.put(sql, agent, 'task', task_key, JSON.parse(body).input);
  },
  async lesson_vectors(sql, rows, to) {
    for (const { agent, embedder, id, vector } of rows)
      await to.vectors(databaseOf(to, agent)).put(sql, embedder, [{ id, vector: vectorIn(vector) }]);
  },
};

async function countOf(sql: Sql, table: Table): Promise<number> {
  const { rows } = await raw<{ count: number }>`select count(*) as count from ${raw.table(table)}`.execute(
    sql,
  );
  return Number(rows[0]?.count);
}

async function expectEmpty(sql: Sql, name: string): Promise<void> {
  for (const table of allTables) {
    if ((await raw`select 1 from ${raw.table(table)} limit 1`.execute(sql)).rows.length === 0) continue;
    throw new UnrepeatError(`The store ${name} is not empty, and nothing was copied. Name a new one.`);
  }
}
