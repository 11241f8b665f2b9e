import { type RawBuilder, sql as raw } from 'kysely';
import type { Sql } from '../database.js';
import type { Tables } from '../tables.js';
import { keyOf, type Table } from './catalogue.js';

const pageSize = 200;

/** A table's rows, in the order of its key. */
export async function* pagesOf<Name extends Table>(
  sql: Sql,
  table: Name,
  condition: RawBuilder<unknown> = raw`true`,
): AsyncIterable<Tables[Name][]> {
  const key = keyOf(table);
  const columns = raw.join(key.map((column) => raw.ref(column)));
  let after: RawBuilder<unknown> = raw``;
  for (;;) {
    const { rows } = await raw<Tables[Name]>`select * from ${raw.table(table)}
      where ${condition} ${after} order by ${columns} limit ${pageSize}`.execute(sql);
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = raw`and (${columns}) > (${raw.join(key.map((column) => Object(last)[column]))})`;
  }
}

/** With the bare column, SQLite would read by an index on the agent, and sort all its rows for each page. */
export const ofAgent = (agent: string): RawBuilder<unknown> => raw`agent || '' = ${agent}`;
