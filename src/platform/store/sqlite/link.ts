import Libsql from 'libsql';

export interface Rows {
  rows: unknown[];
  changes: number;
}

/** One SQLite connection, on this thread or another. */
export interface Link {
  query(sql: string, parameters: readonly unknown[]): Rows | Promise<Rows>;
  close(): void | Promise<void>;
}

const statementsKept = 200;

/** Blocks the thread while it works, and while it waits for a lock. */
export function directLink(file: string, lockWaitMs = 30_000): Link {
  const database = new Libsql(file);
  database.exec(`pragma busy_timeout = ${Number(lockWaitMs)}`);
  const statements = new Map<string, Libsql.Statement>();

  return {
    query(sql, parameters) {
      // A prepared `begin` that met a lock would stay in progress, and no later transaction could commit.
      if (/^(?:begin|begin immediate|commit|rollback)$/.test(sql)) {
        database.exec(sql);
        return { rows: [], changes: 0 };
      }
      if (statements.size > statementsKept) statements.clear();
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.delete(sql); // one that fails is not used again
      // libsql aborts the process on a boolean, or on a lone buffer that is not in an array.
      const values = parameters.map((value) =>
        typeof value === 'boolean' ? Number(value) : (value ?? null),
      );
      const result = /^\s*(select|with|pragma)\b|\breturning\b/i.test(sql)
        ? { rows: statement.all(values), changes: 0 }
        : { rows: [], changes: statement.run(values).changes };
      statements.set(sql, statement);
      return result;
    },
    close() {
      // libsql leaves the log as it is while any statement lives, and a copy of the file alone would lack it.
      try {
        database.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
      } catch {
        // The log is safe where it is, and the next process to open the store reads it.
      }
      database.close();
    },
  };
}
