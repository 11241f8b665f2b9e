import pg from 'pg';
import type { Address } from './address.js';
import { whileAnswering } from './answering.js';

const { INT8, NUMERIC } = pg.types.builtins;

/** Counts and sums are numbers, as in SQLite. The host may use `pg` too, so its own parsers stay as they are. */
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);

export interface Pool {
  /** To be released. */
  connect(): Promise<pg.PoolClient>;
  query(client: pg.PoolClient, text: string, values: unknown[]): Promise<pg.QueryResult>;
  end(): Promise<void>;
}

/** It never keeps the host's process alive, and never throws into it. */
export function poolFor({ url, schema }: Address, lockWaitMs: number): Pool {
  const watched = whileAnswering(url, Math.max(3000, Math.min(lockWaitMs, 10_000)));
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 4,
    allowExitOnIdle: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: 10_000,
    fallback_application_name: 'unrepeat',
    async onConnect(client) {
      client.on('error', () => {}); // The next query on it fails.
      await watched(client, client.query(settings(schema, lockWaitMs)));
    },
  });
  pool.on('error', () => {});
  return {
    connect: () => pool.connect(),
    query: (client, text, values) => watched(client, client.query(text, values)),
    end: () => pool.end(),
  };
}

/** pgvector may be in any schema. A writer that freezes is cut off, so that it does not hold its lock for ever. */
const settings = (schema: string, lockWaitMs: number): string => `
  select set_config('search_path', concat_ws(',', '"${schema}"', coalesce(
    (select extnamespace::regnamespace::text from pg_extension where extname = 'vector'), 'public')), false);
  set lock_timeout = ${Math.max(1, Math.round(lockWaitMs))};
  set idle_in_transaction_session_timeout = '2min';
  set client_min_messages = error;
  set jit = off;
  set hnsw.ef_search = 200;
  set hnsw.iterative_scan = strict_order`;
