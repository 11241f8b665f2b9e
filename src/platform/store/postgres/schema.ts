import { sql as raw } from 'kysely';
import { messageOf, UnrepeatError } from '../../../core/errors.js';
import type { Sql } from '../database.js';
import type { Address } from './address.js';
import { lockKey } from './writer.js';

/** An older one cannot scan its index further when a filter leaves too few rows. */
const pgvector = 'pgvector 0.8 or later.';

export async function tablesIn(sql: Sql, schema: string): Promise<string[]> {
  const query = raw<{ name: string }>`select tablename as name from pg_tables where schemaname = ${schema}`;
  return (await query.execute(sql)).rows.map(({ name }) => name);
}

/** Begins a migration: shuts out every writer, and makes the schema and the extension where they are missing. */
export async function prepare(sql: Sql, { name, schema }: Address): Promise<void> {
  await raw`set local lock_timeout = '1min'`.execute(sql);
  await raw`select pg_advisory_xact_lock(${lockKey()}), pg_advisory_xact_lock(${lockKey(schema)})`.execute(
    sql,
  );
  const { rows } = await raw<{ encoding: string; known: boolean }>`select
    current_setting('server_encoding') as encoding,
    exists (select from pg_namespace where nspname = ${schema}) as known`.execute(sql);
  if (rows[0]?.encoding !== 'UTF8') {
    throw new UnrepeatError(
      `The store ${name} is encoded as ${rows[0]?.encoding}, which cannot hold every text. Use a database made with \`createdb --encoding UTF8 --template template0\`.`,
    );
  }
  const lacking = (what: string, why: string, cause?: unknown): UnrepeatError =>
    new UnrepeatError(`The store ${name} needs ${what} (${why}).`, { cause });
  const needs = (what: string) => (cause: UnrepeatError) => {
    throw lacking(what, messageOf(cause.cause), cause);
  };
  if (!rows[0].known) {
    await raw`create schema ${raw.id(schema)}`
      .execute(sql)
      .catch(needs(`a schema. Have an administrator run: create schema ${schema} authorization USER`));
  }
  await raw`create extension if not exists vector schema public`
    .execute(sql)
    .catch(needs(`${pgvector} Install it, and have an administrator run: create extension vector`));
  const installed = await raw<{
    version: string;
    home: string;
    usable: boolean;
  }>`select extversion as version,
    extnamespace::regnamespace::text as home, has_schema_privilege(extnamespace, 'usage') as usable
    from pg_extension where extname = 'vector'`.execute(sql);
  const { version = '', home, usable } = installed.rows[0] ?? {};
  if (/^0\.[0-7]\b/.test(version))
    throw lacking(`${pgvector} Upgrade it, and run: alter extension vector update`, `it has ${version}`);
  if (!usable)
    throw lacking(
      `pgvector. Have an administrator run: grant usage on schema ${home} to USER`,
      'this user may not use its schema',
    );
}

/** Copies the rows to a schema beside the store's. */
export async function backUp(database: Sql, schema: string, version: number): Promise<void> {
  const copy = `${schema}_format_${version}`;
  await database.transaction().execute(async (sql) => {
    await raw`select pg_advisory_xact_lock(${lockKey(schema)})`.execute(sql);
    const stored = await sql.selectFrom('schema_version').select('version').executeTakeFirst();
    if (stored?.version !== version) return; // Another process has copied and migrated it.
    await raw`drop schema if exists ${raw.id(copy)} cascade`.execute(sql);
    await raw`create schema ${raw.id(copy)}`.execute(sql);
    for (const table of await tablesIn(sql, schema))
      await raw`create table ${raw.id(copy, table)} as table ${raw.id(schema, table)}`.execute(sql);
  });
}
