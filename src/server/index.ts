import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { getRequestListener } from '@hono/node-server';
import type { LearnOptions } from '../app/learn.js';
import { type OwnMemory, ownMemory } from '../app/memory/index.js';
import type { MemoryOptions } from '../app/memory/options.js';
import { messageOf } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import { namedModel } from '../models/named.js';
import type { Log } from '../system/log.js';
import { admission } from './access.js';
import { allRoutes } from './api.js';
import { approvals } from './approvals.js';
import { browsing } from './browsing.js';
import { bodyOf, Refusal, refuse } from './http.js';
import { learner } from './learner.js';
import { listen } from './listen.js';
import { upstreamOf } from './local-upstream.js';
import { monitoring } from './monitoring.js';
import { type Handler, proxy } from './proxy.js';
import { receiver } from './receiver.js';
import { application, openApi, type Route } from './route.js';
import { sendPage } from './send-page.js';
import { upstreamAt } from './upstream.js';

export interface ServerOptions {
  host: string;
  port: number;
  token?: string;
  /** A base URL, `local` or `local:NAME`. */
  upstream?: string;
  /** In bytes, also after decompression. */
  maxBody: number;
  learnEveryMs?: number;
  /** The longest that a guard holds a call for a person. */
  approvalWaitMs?: number;
  memory: MemoryOptions;
  learning: LearnOptions;
  emit: Emit;
  /** Gets an entry for each request. */
  log?: Log;
}

/** For replies that are still streaming when the server is told to stop. */
const graceMs = 10_000;
/** Longer than clients and load balancers keep a connection, so that they close it first. */
const keepAliveMs = 75_000;

export async function startServer(options: ServerOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { host, maxBody: limit, emit } = options;
  const { store: location, agent, redact } = options.memory;
  const admit = admission(host, options.token);
  const held = approvals(options.approvalWaitMs ?? 300_000, emit);
  const watch = options.memory.watch && { ...options.memory.watch, approve: held.approve };
  const memory = ownMemory({
    ...options.memory,
    watch,
    onWarning: (message) => emit({ type: 'warning', message }),
  });
  const monitor = monitoring(memory.records && !options.upstream ? memory.store : undefined, options.log);
  const forward = proxyOf(memory, options);
  const before = (): Promise<unknown> => otlp.build('rooted').then(memory.store);
  const everyMs = memory.records ? options.learnEveryMs : undefined;
  const learning = learner(
    { store: { location, agent }, options: options.learning },
    { everyMs, before, emit },
  );
  const otlp = receiver(memory, { limit, redact, emit });
  const browser = browsing(memory, { location, agent }, emit);
  const api = apiOf(allRoutes({ memory, browser, learn: learning.learn, redact, held }));

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    monitor.observe(request, response);
    if (await monitor.health(request, response)) return;
    const url = new URL(`http://localhost${request.url?.startsWith('/') ? request.url : '/'}`);
    admit.origin(request.headers);
    // A browser cannot send the token for a page. The page holds no data, and asks for the token.
    if (url.pathname === '/') return sendPage(request, response);
    admit.token(request.headers);
    if (await monitor.metrics(request, response)) return;
    const isOtlp = /^\/v1\/(?:traces|logs|metrics)$/.test(url.pathname);
    const handler = isOtlp ? otlp.handle : url.pathname.startsWith('/v1/') ? forward : api;
    await handler(request, response, url, await bodyOf(request, limit));
  }
  const server = createServer((request, response) =>
    handle(request, response).catch((error) =>
      refuse(response, error instanceof Refusal ? error : new Refusal(500, messageOf(error))),
    ),
  );

  async function close(): Promise<void> {
    monitor.stop();
    held.close();
    learning.stop();
    otlp.stop();
    await stopListening(server);
    await browser.close();
    await otlp.build('all');
    await memory.close();
  }
  server.keepAliveTimeout = keepAliveMs;
  const url = await listen(server, host, options.port).catch((error) =>
    close().then(() => Promise.reject(error)),
  );
  void memory.ready();
  return { url, close };
}

function proxyOf(memory: OwnMemory, { upstream, learning, emit }: ServerOptions): Handler {
  if (upstream === undefined)
    return () => Promise.reject(new Refusal(404, 'This server is no proxy. Start it with --upstream.'));
  const isLocal = /^local(?::(?!\/\/)|$)/.test(upstream);
  return proxy(
    memory,
    isLocal
      ? upstreamOf(namedModel(upstream, { contextSize: learning.contextSize }), emit)
      : upstreamAt(upstream),
  );
}

function apiOf(routes: readonly Route[]): Handler {
  const { version } = createRequire(import.meta.url)('#package/package.json');
  const app = application(routes, openApi(routes, version));
  return (request, response, _, body) =>
    getRequestListener((fetched) => app.fetch(fetched, { body }), { overrideGlobalObjects: false })(
      request,
      response,
    );
}

async function stopListening(server: Server): Promise<void> {
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const all = setTimeout(() => server.closeAllConnections(), graceMs);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(idle);
  clearTimeout(all);
}
