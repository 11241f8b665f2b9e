import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HandleEmptyInListsPlugin, Kysely, replaceWithNoncontingentExpression } from 'kysely';
import type { Backend } from '../backend.js';
import { browseSchema } from '../browse/schema.js';
import type { Sql } from '../database.js';
import { expectVersion, type Migration, migrate } from '../migrate.js';
import { first } from '../migrations/001-first.js';
import { fillSecond, second } from '../migrations/002-second.js';
import { addressOf } from './address.js';
import { postgresDialect, type Retry } from './dialect.js';
import { ConnectionLost } from './explained.js';
import { backupsOf, damageIn, scrub } from './maintenance.js';
import { nearestByIndex, vectorTable } from './nearest.js';
import { poolFor } from './pool.js';
import { backUp, prepare, tablesIn } from './schema.js';
import { fullText, searchTables } from './search.js';
import { ginTerms, termTable } from './terms.js';
import { dropOldReceipts, receiptTable, writer } from './writer.js';

type State = 'opening' | 'open' | 'closing';

/** Ids and lineages must sort by their bytes, as in SQLite, whatever the database's language. */
const byBytes = (statements: string): string =>
  statements.replace(/\btext\b(?! search)/g, 'text collate "C"');

export const postgresMigrations: readonly Migration[] = [
  byBytes([first, browseSchema, searchTables, termTable, vectorTable, receiptTable].join(';')),
  { statements: byBytes(second), fill: (sql) => fillSecond(sql, fullText) },
];

/** A server that is down when the store is opened fails at once. One that goes down later is waited for. */
export async function openPostgres(
  location: string,
  waitMs = 30_000,
  migrations = postgresMigrations,
): Promise<Backend> {
  const address = addressOf(location);
  const { name, schema } = address;
  let state: State = 'opening';
  const retry = whileLost(waitMs, () => state);
  const read: Sql = new Kysely({
    dialect: postgresDialect(poolFor(address, waitMs), name, retry),
    // SQLite takes `in ()`, and PostgreSQL does not.
    plugins: [new HandleEmptyInListsPlugin({ strategy: replaceWithNoncontingentExpression })],
  });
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
  state = 'open';
  const { write, settled } = writer(read, schema, {
    retry,
    expect: (found) => expectVersion(found, migrations.length, name),
  });
  return {
    name,
    folder: resolve('.unrepeat'),
    read,
    write,
    text: fullText,
    terms: ginTerms,
    vectors: nearestByIndex,
    scrub: () => scrub(read, schema),
    backups: backupsOf(read, schema),
    damage: () => damageIn(read, schema),
    async close() {
      state = 'closing';
      await settled();
      await read.destroy();
    },
  };
}

/** While the store closes, one lost connection fails all that waits, so that closing does not sit out each timeout. */
function whileLost(waitMs: number, state: () => State): Retry {
  let lastLoss: ConnectionLost | undefined;
  return async (work) => {
    if (lastLoss) throw lastLoss;
    let until: number | undefined;
    for (let pause = 20; ; pause = Math.min(2 * pause, 1000)) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        if (state() === 'closing') lastLoss = error;
        until ??= Date.now() + waitMs;
        if (state() !== 'open' || Date.now() + pause > until) throw error;
        await sleep(pause);
      }
    }
  };
}
