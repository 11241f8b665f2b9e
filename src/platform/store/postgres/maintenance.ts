import { sql as raw } from 'kysely';
import type { Backend } from '../backend.js';
import type { Sql } from '../database.js';
import { tablesIn } from './schema.js';

export function backupsOf(sql: Sql, schema: string): Backend['backups'] {
  return {
    async list() {
      const { rows } = await raw<{ name: string }>`select schemaname as name from pg_tables
        where schemaname ~ ${`^${schema}_format_[0-9]+$`} and tablename = 'schema_version' order by 1`.execute(
        sql,
      );
      return rows.map(({ name }) => name);
    },
    async remove(copy) {
      await raw`drop schema if exists ${raw.id(copy)} cascade`.execute(sql);
    },
  };
}

/** The planner's statistics hold samples of the rows, so they are taken again. */
export async function scrub(sql: Sql, schema: string): Promise<void> {
  const tables = (await tablesIn(sql, schema)).map((table) => raw.id(schema, table));
  await raw`vacuum (analyze) ${raw.join(tables)}`.execute(sql);
}

/** The server checks each page that it reads, and throws if one is damaged. */
export async function damageIn(sql: Sql, schema: string): Promise<undefined> {
  for (const table of await tablesIn(sql, schema))
    await raw`select sum(length(stored::text)) from ${raw.id(schema, table)} as stored`.execute(sql);
}
