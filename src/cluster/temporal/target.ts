import { readFileSync } from 'node:fs';
import { messageOf, UnrepeatError, UsageError } from '../../core/errors.js';

export interface TemporalOptions {
  /** `HOST` or `HOST:PORT`. */
  address: string;
  /** The default is `unrepeat`. All workers on one queue must have one store. */
  taskQueue?: string;
}

export interface Target {
  namespace: string;
  taskQueue: string;
  connection: {
    address: string;
    apiKey?: string;
    tls: false | { serverRootCACertificate?: Buffer; clientCertPair?: { crt: Buffer; key: Buffer } };
  };
}

/** The rest comes from the variables that Temporal's own command line reads. */
export function targetOf({ address, taskQueue = 'unrepeat' }: TemporalOptions): Target {
  const [, host, port = '7233'] = /^([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?$/i.exec(address.trim()) ?? [];
  if (!host || Number(port) > 65_535)
    throw new UsageError('--temporal takes a host and a port, with no scheme, such as localhost:7233.');
  if (!/^\S{1,200}$/.test(taskQueue)) throw new UsageError('--task-queue takes a name with no space in it.');
  const { TEMPORAL_NAMESPACE, TEMPORAL_API_KEY } = process.env;
  const apiKey = TEMPORAL_API_KEY?.trim() || undefined;
  return {
    namespace: TEMPORAL_NAMESPACE || 'default',
    taskQueue,
    connection: { address: `${host}:${port}`, apiKey, tls: tlsSettings(apiKey !== undefined) },
  };
}

function tlsSettings(hasKey: boolean): Target['connection']['tls'] {
  const authority = fileIn('TEMPORAL_TLS_SERVER_CA_CERT_PATH');
  const crt = fileIn('TEMPORAL_TLS_CLIENT_CERT_PATH');
  const key = fileIn('TEMPORAL_TLS_CLIENT_KEY_PATH');
  if (Boolean(crt) !== Boolean(key))
    throw new UsageError(
      'Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH, or neither.',
    );
  const asked = process.env.TEMPORAL_TLS?.trim() ?? '';
  if (!/^(?:true|1|false|0|)$/i.test(asked))
    throw new UsageError(`TEMPORAL_TLS is ${JSON.stringify(asked)}. Set it to true or false.`);
  // Only `false` keeps the SDK from turning TLS on for a key.
  if (/^(?:false|0)$/i.test(asked) || !(hasKey || authority || crt || /^(?:true|1)$/i.test(asked)))
    return false;
  return { serverRootCACertificate: authority, clientCertPair: crt && key && { crt, key } };
}

function fileIn(variable: string): Buffer | undefined {
  const path = process.env[variable];
  try {
    return path ? readFileSync(path) : undefined;
  } catch (cause) {
    throw new UsageError(`Could not read the file in ${variable}: ${messageOf(cause)}`);
  }
}

export function unreachable({ connection, namespace }: Target, cause: unknown): UnrepeatError {
  const said = messageOf(Object(cause).cause ?? cause).slice(0, 200);
  return new UnrepeatError(
    `Temporal at ${connection.address} did not answer for the namespace "${namespace}" (${said}). Check the address and TEMPORAL_NAMESPACE, or start a server: temporal server start-dev`,
    { cause },
  );
}
