import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { openMemory } from '../../src/attach/memory/index.js';
import type { MemoryOptions } from '../../src/attach/memory/options.js';
import type { ModelRequest } from '../../src/core/model.js';
import { type ScriptedReply, scriptedModel } from '../../src/platform/models/scripted.js';
import { type ServerOptions, startServer } from '../../src/server/index.js';
import { upstreamOf } from '../../src/server/local-upstream.js';
import { scratch, scratchStore } from './scratch.js';

/** A server on loopback that lasts for one test. Gives its base URL. */
export async function listening(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** A provider with all three APIs, which keeps each request as it was sent. */
export async function provider(script: (request: ModelRequest) => ScriptedReply = () => 'Done.') {
  const upstream = upstreamOf(scriptedModel(script), () => {});
  const requests: { text: string; path: string; headers: IncomingHttpHeaders }[] = [];
  const url = await listening(async (request, response) => {
    const { method = '', url: path = '', headers } = request;
    const body = await buffer(request);
    requests.push({ text: body.toString(), path, headers });
    const answer = await upstream({ method, path: path.replace(/^\/v1|\?.*/g, ''), query: '', headers, body })
      .answer;
    answer.body.pipe(response.writeHead(answer.status, answer.headers));
  });
  return { url, requests };
}

/** Sends the bare number unless it has been told of the prefix, and gives up after one call. */
export function clerk({ messages }: ModelRequest): ScriptedReply {
  if (messages.at(-1)?.role === 'tool') return 'That is all I can do.';
  const asked = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  const invoice = `${asked.includes('INV-') ? 'INV-' : ''}${/(\d+)\.$/.exec(asked)?.[1]}`;
  return { calls: [{ name: 'send_invoice', arguments: { invoice } }] };
}

/** A store's file, with an active lesson for each rule. */
export async function storeWith(...rules: string[]) {
  const location = join(scratch(), 'store.db');
  const store = await scratchStore({ location });
  for (const [at, rule] of rules.entries())
    await store.lessons.add(`l${at}`, { rule, evidence: [], author: 'person', status: 'active' });
  return { store, location };
}

export function scratchMemory(options: MemoryOptions) {
  const warnings: string[] = [];
  const memory = openMemory({ waitMs: 30_000, onWarning: (message) => warnings.push(message), ...options });
  onTestFinished(() => memory.close());
  return Object.assign(memory, { warnings });
}

export async function scratchServer(options: Partial<ServerOptions>) {
  const messages: string[] = [];
  const emit = (event) => void (event.message && messages.push(event.message));
  const defaults = { host: '127.0.0.1', port: 0, maxBody: 2 ** 20, learning: {}, emit };
  const server = await startServer({
    ...defaults,
    ...options,
    memory: { waitMs: 30_000, ...options.memory },
  });
  onTestFinished(() => server.close());
  return { ...server, messages };
}

export const post = (url: string, body: unknown, headers: Record<string, string> = {}, send = fetch) =>
  send(url, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body), headers });
