import { sql as raw } from 'kysely';
import { UnrepeatError } from '../../core/errors.js';
import type { Sql } from './database.js';

/**
 * SQL statements separated by semicolons, and perhaps code that then fills what they made.
 * Migration n is at index n - 1, and never changes once released.
 */
export type Migration = string | { statements: string; fill(sql: Sql): Promise<void> };

interface Target {
  /** How messages name the store. */
  location: string;
  migrations: readonly Migration[];
  tables(sql: Sql): Promise<string[]>;
  /** Called first in the migration's transaction. */
  prepare?(sql: Sql): Promise<void>;
  /** Called before a store that holds data is changed. */
  backUp(version: number): Promise<void>;
}

/** Brings the schema up to date in one transaction, so a failure leaves the store as it was. */
export async function migrate(database: Sql, target: Target): Promise<void> {
  const { location, migrations, prepare, backUp } = target;
  const found = await versionOf(database, target);
  if (found >= migrations.length) return expectVersion(found, migrations.length, location);
  if (found > 0) await backUp(found);

  await database.transaction().execute(async (sql) => {
    await prepare?.(sql);
    const version = await versionOf(sql, target); // another process may have got here first
    if (version >= migrations.length) return expectVersion(version, migrations.length, location);
    if (version === 0) await raw`create table schema_version (version integer not null)`.execute(sql);
    for (const migration of migrations.slice(version)) await apply(sql, migration);
    await sql.deleteFrom('schema_version').execute();
    await sql.insertInto('schema_version').values({ version: migrations.length }).execute();
  });
}

async function apply(sql: Sql, migration: Migration): Promise<void> {
  const statements = typeof migration === 'string' ? migration : migration.statements;
  for (const statement of statements.split(';')) if (statement.trim()) await raw.raw(statement).execute(sql);
  if (typeof migration !== 'string') await migration.fill(sql);
}

export function expectVersion(found: number, known: number, location: string): void {
  if (found === known) return;
  throw new UnrepeatError(
    `The store ${location} was written by a newer release of unrepeat (format ${found}; this release reads up to ${known}). Upgrade unrepeat, or name another store. Nothing was changed.`,
  );
}

export async function storedVersion(sql: Sql): Promise<number> {
  return (await sql.selectFrom('schema_version').select('version').executeTakeFirstOrThrow()).version;
}

async function versionOf(sql: Sql, { location, tables }: Target): Promise<number> {
  const names = await tables(sql);
  if (names.length === 0) return 0;
  if (names.includes('schema_version') && names.includes('traces')) return storedVersion(sql);
  throw new UnrepeatError(
    `${location} is a database of another program, not an unrepeat store. Name another with --store.`,
  );
}
