import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');

export const hubCommit = 'c0ffee'.padEnd(40, '0');

export function sendRange(content: string | Buffer, request: IncomingMessage, response: ServerResponse) {
  const from = Number(request.headers.range?.match(/\d+/)?.[0] ?? 0);
  const rest = Buffer.from(content).subarray(from);
  response
    .writeHead(from === 0 ? 200 : rest.length > 0 ? 206 : 416, { 'content-length': rest.length })
    .end(rest);
}

/** A loopback server that lasts for one test. */
export async function fileServer(
  handle: (request: IncomingMessage, response: ServerResponse, count: number) => void,
) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => handle(request, response, requests.push(request)));
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

/**
 * Answers for `acme/tiny`, once `acme/old`, as Hugging Face does: every file redirects, and large ones have
 * their checksum there.
 */
export async function mockHub(files: Record<string, string | Buffer>) {
  const hub = await fileServer((request, response) => {
    if (request.url!.startsWith('/acme/old/'))
      return response.writeHead(307, { location: request.url!.replace('old', 'tiny') }).end();
    const [, resolving, name = ''] =
      /^\/(?:(acme\/tiny\/resolve\/[^/]+)|storage)\/(.*)/.exec(request.url!) ?? [];
    const content = files[name];
    if (content === undefined) return response.writeHead(404).end();
    if (!resolving) return sendRange(content, request, response);
    const large = typeof content !== 'string' && {
      'x-linked-etag': `"${sha256(content)}"`,
      'x-linked-size': content.length,
    };
    response.writeHead(302, { location: `/storage/${name}`, 'x-repo-commit': hubCommit, ...large }).end();
  });
  const downloads = () =>
    hub.requests
      .filter(({ method, url }) => method === 'GET' && url!.includes('/resolve/'))
      .map(({ url }) => url!);
  return { ...hub, downloads };
}
