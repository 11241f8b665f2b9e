import { UsageError } from '../../core/errors.js';
import type { VectorStore } from '../../core/store.js';
import type { TermIndex } from './browse/term-index.js';
import type { Database, Sql, TextSearch } from './database.js';

/** What each database does in its own way: locking and search. The rest of the store is written once. */
export interface Backend {
  /** How messages name the store. It never holds a password. */
  name: string;
  /** Where the store's files are kept. */
  folder: string;
  read: Sql;
  /** One transaction that excludes the agent's other writers. `work` may run again, so it changes nothing else. */
  write<T>(agent: string, work: (sql: Sql) => Promise<T>): Promise<T>;
  text: TextSearch;
  terms: TermIndex;
  vectors(database: Database): VectorSearch;
  /** After a prune: clears what was deleted out of the files, as far as the database allows. */
  scrub(): Promise<void>;
  /** The copies that migrations made, by their paths or schemas. */
  backups: { list(): Promise<string[]>; remove(backup: string): Promise<void> };
  /** Reads the whole store, and says what is wrong with it, if anything. It may throw instead. */
  damage(): Promise<string | undefined>;
  close(): Promise<void>;
}

export interface VectorSearch extends Pick<VectorStore, 'nearest'> {
  /** Called in the transaction that stores the vectors. */
  put(sql: Sql, embedder: string, vectors: readonly { id: string; vector: Float32Array }[]): Promise<void>;
  /** Called in the transaction that deletes them, before it does. */
  clear(sql: Sql): Promise<void>;
  /** The same for one lesson's. */
  forget(sql: Sql, id: string): Promise<void>;
}

/** Left to itself, Kysely would say only that a driver has been destroyed. */
export function refusingOnceClosed(backend: Backend): Backend {
  let isClosed = false;
  function ifOpen<T>(value: T): T {
    if (!isClosed) return value;
    throw new UsageError(
      `The store ${backend.name} is closed. Await its work before close(), or open it again.`,
    );
  }
  return {
    ...backend,
    read: backend.read.withPlugin({
      transformQuery: ({ node }) => ifOpen(node),
      transformResult: async ({ result }) => result,
    }),
    write: async (agent, work) => ifOpen(backend).write(agent, work),
    async close() {
      await backend.close();
      isClosed = true;
    },
  };
}

export function databaseOf({ read, write }: Backend, agent: string): Database {
  return { agent, read, write: (work) => write(agent, work) };
}
