import { statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, sql as raw } from 'kysely';
import { makePrivateFolder } from '../../files/private-folder.js';
import type { Backend } from '../backend.js';
import { browseSchema } from '../browse/schema.js';
import type { Sql } from '../database.js';
import { expectVersion, type Migration, migrate, storedVersion } from '../migrate.js';
import { first } from '../migrations/001-first.js';
import { fillSecond, second } from '../migrations/002-second.js';
import { sqliteDialect } from './dialect.js';
import { explained, storeError } from './explained.js';
import { backUp, backupsOf, damageIn, scrub } from './files.js';
import type { Link } from './link.js';
import { nearestInMemory } from './nearest.js';
import { fullText, searchTables } from './search.js';
import { ftsTerms, termTable } from './terms.js';

export const sqliteMigrations: readonly Migration[] = [
  `${first};${browseSchema};${searchTables};${termTable}`,
  { statements: second, fill: (sql) => fillSecond(sql, fullText) },
];

export async function openSqlite(
  file: string,
  connect: (file: string) => Link,
  migrations = sqliteMigrations,
): Promise<Backend> {
  let link: Link;
  try {
    if (file !== ':memory:') createPrivately(file);
    link = explained(connect(file), file);
  } catch (cause) {
    throw storeError(file, cause);
  }
  const sql: Sql = new Kysely({ dialect: sqliteDialect(link) });
  try {
    await migrate(sql, {
      location: file,
      migrations,
      tables,
      backUp: (version) => backUp(sql, file, version),
    });
    await shareBetweenProcesses(sql);
    await raw`pragma secure_delete = on`.execute(sql);
  } catch (error) {
    await sql.destroy();
    throw error;
  }
  return {
    name: file,
    folder: resolve(file === ':memory:' ? '.unrepeat' : dirname(file)),
    read: sql,
    write: (_, work) =>
      sql.transaction().execute(async (locked) => {
        // A newer release may have migrated the store since we opened it.
        expectVersion(await storedVersion(locked), migrations.length, file);
        return work(locked);
      }),
    text: fullText,
    terms: ftsTerms,
    vectors: (database) => ({ ...noIndex, nearest: nearestInMemory(database) }),
    scrub: () => scrub(sql, file),
    backups: backupsOf(file),
    damage: () => damageIn(sql),
    close: () => sql.destroy(),
  };
}

const noIndex = { put: async () => {}, clear: async () => {}, forget: async () => {} };

const tables = async (sql: Sql): Promise<string[]> =>
  (await sql.introspection.getTables()).map(({ name }) => name);

/** Never opens a file that exists: closing it would drop the locks of this process's other connections. */
function createPrivately(file: string): void {
  makePrivateFolder(dirname(file));
  try {
    writeFileSync(file, '', { mode: 0o600, flag: 'wx' });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || statSync(file).isDirectory()) throw error;
  }
}

/** SQLite does not wait for the lock that this switch needs, so we do. */
async function shareBetweenProcesses(sql: Sql, triesLeft = 100): Promise<void> {
  try {
    await raw`pragma journal_mode = wal`.execute(sql);
  } catch (error) {
    if (triesLeft === 0 || !/locked/.test(String(error))) throw error;
    await sleep(50 + Math.random() * 50);
    await shareBetweenProcesses(sql, triesLeft - 1);
  }
}
