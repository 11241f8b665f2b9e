import { sql as raw } from 'kysely';
import type { Sql } from '../database.js';
import type { Table } from './catalogue.js';

export async function deleteWhere(
  sql: Sql,
  tables: readonly Table[],
  column: string,
  values: readonly string[],
): Promise<void> {
  for (const table of values.length > 0 ? tables : [])
    await raw`delete from ${raw.table(table)} where ${raw.ref(column)} in (${raw.join(values)})`.execute(sql);
}
