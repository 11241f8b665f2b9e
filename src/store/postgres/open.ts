import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely } from 'kysely';
import type { Backend } from '../backend.js';
import { browseSchema } from '../browse/schema.js';
import type { Sql } from '../database.js';
import { expectVersion, type Migration, migrate } from '../migrate.js';
import { first } from '../migrations/001-first.js';
import { addressOf } from './address.js';
import { postgresDialect, type Retry } from './dialect.js';
import { ConnectionLost } from './explained.js';
import { nearestByIndex, vectorTable } from './nearest.js';
import { poolFor } from './pool.js';
import { backUp, prepare, tablesIn } from './schema.js';
import { fullText, searchTables } from './search.js';
import { ginTerms, termTable } from './terms.js';
import { dropOldReceipts, receiptTable, writer } from './writer.js';

/** Ids and lineages must sort by their bytes, as in SQLite, whatever the database's language. */
const byBytes = (migration: Migration): Migration =>
  migration.replace(/\btext\b(?! search)/g, 'text collate "C"');

export const postgresMigrations: readonly Migration[] = [
  [first, browseSchema, searchTables, termTable, vectorTable, receiptTable].join(';'),
].map(byBytes);

/** A server that is away when the store is opened fails at once. One that goes away later is waited for. */
export async function openPostgres(
  location: string,
  waitMs = 30_000,
  migrations = postgresMigrations,
): Promise<Backend> {
  const address = addressOf(location);
  const { name, schema } = address;
  let isOpen = false;
  const retry = whileLost(waitMs, () => isOpen);
  const read: Sql = new Kysely({ dialect: postgresDialect(poolFor(address, waitMs), name, retry) });
  try {
    await migrate(read, {
      location: name,
      migrations,
      tables: (sql) => tablesIn(sql, schema),
      prepare: (sql) => prepare(sql, address),
      backUp: (version) => backUp(read, schema, version),
    });
    await dropOldReceipts(read).catch(() => {}); // A user who may only read can still open it.
  } catch (error) {
    await read.destroy();
    throw error;
  }
  isOpen = true;
  return {
    name,
    folder: resolve('.unrepeat'),
    read,
    write: writer(read, schema, { retry, expect: (found) => expectVersion(found, migrations.length, name) }),
    text: fullText,
    terms: ginTerms,
    vectors: nearestByIndex,
    scrub: async () => {}, // Autovacuum does it.
    close() {
      isOpen = false;
      return read.destroy();
    },
  };
}

function whileLost(waitMs: number, isOpen: () => boolean): Retry {
  return async (work) => {
    let until: number | undefined;
    for (let pause = 20; ; pause = Math.min(2 * pause, 1000)) {
      try {
        return await work();
      } catch (error) {
        until ??= Date.now() + waitMs;
        if (!(error instanceof ConnectionLost) || !isOpen() || Date.now() + pause > until) throw error;
        await sleep(pause);
      }
    }
  };
}
