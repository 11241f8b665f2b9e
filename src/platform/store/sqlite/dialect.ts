import {
  type DatabaseConnection,
  type Dialect,
  type Driver,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Link } from './link.js';

/** Kysely's own SQLite dialect needs a blocking driver, and starts transactions without the write lock. */
export function sqliteDialect(link: Link): Dialect {
  return {
    createDriver: () => driver(link),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (database) => new SqliteIntrospector(database),
  };
}

function driver(link: Link): Driver {
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: { sql: string; parameters: readonly unknown[] }) {
      const { rows, changes } = await link.query(sql, parameters);
      return { rows: rows as Row[], numAffectedRows: BigInt(changes) };
    },
    streamQuery() {
      throw new Error('The store reads page by page, and does not stream.');
    },
  };
  const run = async (sql: string): Promise<void> => {
    await link.query(sql, []);
  };
  const waiting: (() => void)[] = [];
  let taken = false;
  async function acquireConnection(): Promise<DatabaseConnection> {
    if (taken) await new Promise<void>((resolve) => waiting.push(resolve));
    taken = true;
    return connection;
  }

  return {
    init: async () => {},
    acquireConnection,
    async releaseConnection() {
      taken = waiting.length > 0;
      waiting.shift()?.();
    },
    beginTransaction: (_, { accessMode }) => run(accessMode === 'read only' ? 'begin' : 'begin immediate'),
    commitTransaction: () => run('commit'),
    // After some errors, such as a full disk, SQLite has rolled back by itself; the first error is the one to show.
    rollbackTransaction: () => run('rollback').catch(() => {}),
    // Kysely does not wait for the work under way, which would then never hear from a closed link.
    destroy: () => acquireConnection().then(() => link.close()),
  };
}
