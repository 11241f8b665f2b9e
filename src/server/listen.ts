import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UnrepeatError, UsageError } from '../core/errors.js';

/** Gives the server's URL. Port 0 is any that is free. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  if (port > 65_535) throw new UsageError('--port is at most 65535.');
  await once(server.listen(port, host), 'listening').catch((cause) => {
    const why = cause.code === 'EADDRINUSE' ? 'Another program is using it' : `It failed (${cause.code})`;
    throw new UnrepeatError(
      `Could not listen on port ${port} of ${host}. ${why}. Name another --port or --host.`,
      { cause },
    );
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
