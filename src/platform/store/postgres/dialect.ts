import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from 'kysely';
import type { PoolClient } from 'pg';
import { ConnectionLost, storeError } from './explained.js';
import type { Pool } from './pool.js';

export type Retry = <T>(work: () => Promise<T>) => Promise<T>;

interface Connection extends DatabaseConnection {
  /** Held from a transaction's start to its end. */
  client?: PoolClient;
}

/** Kysely's own PostgreSQL dialect would fail a read whose connection broke. This one asks again on another. */
export function postgresDialect(pool: Pool, name: string, retry: Retry): Dialect {
  return {
    createDriver: () => driver(pool, name, retry),
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PostgresQueryCompiler(),
    createIntrospector: (database) => new PostgresIntrospector(database),
  };
}

/** Queries on the pool's clients, whose errors name the store. */
function queriesOn(pool: Pool, name: string) {
  const explain = (cause: unknown): never => {
    throw storeError(name, cause);
  };
  const connect = (): Promise<PoolClient> => pool.connect().catch(explain);
  async function ask<Row>(client: PoolClient, query: CompiledQuery): Promise<QueryResult<Row>> {
    const { rows, rowCount } = await pool.query(client, query.sql, [...query.parameters]).catch(explain);
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  }
  async function askAndRelease<Row>(client: PoolClient, query: CompiledQuery): Promise<QueryResult<Row>> {
    let isLost = false;
    try {
      return await ask(client, query);
    } catch (error) {
      isLost = error instanceof ConnectionLost;
      throw error;
    } finally {
      client.release(isLost);
    }
  }
  async function end(connection: Connection, statement: string): Promise<void> {
    const { client } = connection;
    connection.client = undefined;
    if (client) await askAndRelease(client, CompiledQuery.raw(statement));
  }

  return { connect, ask, askAndRelease, end };
}

function driver(pool: Pool, name: string, retry: Retry): Driver {
  const { connect, ask, askAndRelease, end } = queriesOn(pool, name);
  let acquired = 0;
  let onIdle = (): void => {};

  return {
    init: async () => {},
    async acquireConnection() {
      acquired++;
      const connection: Connection = {
        executeQuery: (query) =>
          connection.client
            ? ask(connection.client, query)
            : retry(async () => askAndRelease(await connect(), query)),
        streamQuery() {
          throw new Error('The store reads page by page, and does not stream.');
        },
      };
      return connection;
    },
    async releaseConnection(connection) {
      await end(connection, 'rollback').catch(() => {});
      acquired--;
      if (acquired === 0) onIdle();
    },
    async beginTransaction(connection: Connection, { accessMode }) {
      connection.client = await connect();
      const level = accessMode === 'read only' ? 'repeatable read read only' : 'read committed';
      await ask(connection.client, CompiledQuery.raw(`begin isolation level ${level}`));
    },
    commitTransaction: (connection) => end(connection, 'commit'),
    rollbackTransaction: (connection) => end(connection, 'rollback').catch(() => {}),
    // Kysely does not wait for the work under way, and a pool that is ending serves nobody in its queue.
    async destroy() {
      if (acquired > 0)
        await new Promise<void>((resolve) => {
          onIdle = resolve;
        });
      await pool.end();
    },
  };
}
