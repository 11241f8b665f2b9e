import { messageOf, UnrepeatError } from '../../../core/errors.js';

/** The connection broke or could not be made. Whatever was not committed is undone, and may be tried again. */
export class ConnectionLost extends UnrepeatError {}

/** By SQLSTATE, or by Node's code for a certificate. */
const explanations: [RegExp, string][] = [
  [/^28/, 'refused the user or the password. Put them in the URL, or in PGUSER and PGPASSWORD'],
  [/^3D000/, 'names a database that does not exist. Make it with `createdb`'],
  [/^53100/, 'cannot grow, because the disk is full. Free some space and run the command again'],
  [/^55P03/, 'is locked by another process. Wait for it to finish, then run the command again'],
  [/^25006/, 'is read-only. Name the primary server'],
  [
    /CERT|LEAF_SIGNATURE/,
    "has a certificate that cannot be verified. Name its authority's in the URL: ?sslmode=verify-full&sslrootcert=FILE",
  ],
];

const lostState = /^(?:08|57P0[1235]|53300|25P03)/;
const lostSocket = /^(?:E(?:CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|NOENT|AI_AGAIN))/;
const lostWords = /connection terminated|not queryable|timeout (?:exceeded|expired)/i;

export function storeError(name: string, cause: unknown): UnrepeatError {
  const code = `${Object(cause).code}`;
  const message = messageOf(cause) || code;
  if (lostState.test(code) || lostSocket.test(code) || lostWords.test(message)) {
    const advice = 'Check that PostgreSQL is running, then run the command again';
    return new ConnectionLost(`The store ${name} cannot be reached (${message}). ${advice}.`, { cause });
  }
  if (message.includes('pg_hba.conf'))
    return new UnrepeatError(
      `The store ${name} refused the connection (${message}). Add ?sslmode=verify-full if it wants TLS, or have an administrator allow it.`,
      { cause },
    );
  const state = /password must be a string/.test(message) ? '28P01' : code;
  const explanation = explanations.find(([sign]) => sign.test(state))?.[1];
  return new UnrepeatError(`The store ${name} ${explanation ?? `failed: ${message}`}.`, { cause });
}
