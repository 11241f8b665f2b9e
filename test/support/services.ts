import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import pg from 'pg';
import { onTestFinished } from 'vitest';

const port = Number(process.env.SERVICES_PORT ?? 25432);

export const postgresUrl = `postgres://postgres@127.0.0.1:${port}/postgres`;
export const temporalAddress = `127.0.0.1:${port + 1}`;

export const services = (...args: string[]) => promisify(execFile)('bash', ['scripts/services.sh', ...args]);

export async function asAdministrator(statement: string, url = postgresUrl) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

/** Recovery replays all since the last checkpoint, which after a long suite can outlast a store's patience. */
export async function crashPostgres(how: 'halt' | 'restart') {
  await asAdministrator('checkpoint');
  await services(how, 'postgres');
}

/** The URL of an empty store that lasts for one test. */
export function scratchPostgres() {
  const schema = `test_${randomBytes(6).toString('hex')}`;
  onTestFinished(async () => void (await asAdministrator(`drop schema if exists ${schema} cascade`)));
  return `${postgresUrl}?schema=${schema}`;
}
