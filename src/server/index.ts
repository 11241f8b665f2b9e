import { createServer, type Server } from 'node:http';
import { createRequire } from 'node:module';
import { getRequestListener } from '@hono/node-server';
import { type OwnMemory, ownMemory } from '../attach/memory/index.js';
import type { MemoryOptions } from '../attach/memory/options.js';
import type { Emit } from '../core/events.js';
import { namedModel } from '../platform/models/named.js';
import type { Log } from '../platform/monitoring/log.js';
import type { Owner } from '../traces/projects/own-logs.js';
import type { PullOptions } from '../traces/pull/options.js';
import { admission, type Tokens } from './access.js';
import { type AgentApi, storeAgents } from './agents.js';
import { allRoutes } from './api.js';
import { approvals } from './approvals.js';
import { browsing } from './browsing.js';
import { type ApiHandler, dispatcher } from './dispatch.js';
import { Refusal } from './http.js';
import { jobsOf } from './jobs/index.js';
import type { JobSettings } from './jobs/models.js';
import { listen } from './listen.js';
import { upstreamOf } from './local-upstream.js';
import { monitoring } from './monitoring.js';
import { openApi } from './open-api.js';
import { type Handler, proxy } from './proxy.js';
import { receiver } from './receiver.js';
import { application, type Route } from './route.js';
import { upstreamAt } from './upstream.js';

export interface ServerOptions extends Tokens {
  host: string;
  port: number;
  /** A base URL, `local` or `local:NAME`. */
  upstream?: string;
  /** In bytes, also after decompression. */
  maxBody: number;
  learnEveryMs?: number;
  /** Before each round of learning. */
  pull?: PullOptions;
  /** The longest that a guard holds a call for a person. */
  approvalWaitMs?: number;
  memory: MemoryOptions;
  /** Set where the store is a project's own, which takes no file of another project's logs. */
  owner?: Owner;
  learning: JobSettings;
  emit: Emit;
  /** Gets an entry for each request. */
  log?: Log;
}

export interface RunningServer {
  url: string;
  /** The UI's address. A reviewer's token that was made at the start is in its fragment, which no request carries. */
  ui: string;
  close(): Promise<void>;
}

/** For replies that are still streaming when the server is told to stop. */
const graceMs = 10_000;
/** Longer than clients and load balancers keep a connection, so that they close it first. */
const keepAliveMs = 75_000;

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, maxBody: limit, emit, owner } = options;
  const { store: location, agent, redact } = options.memory;
  const admit = admission(host, options, holdsCalls(options.memory));
  const held = approvals(options.approvalWaitMs ?? 300_000, emit, redact);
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
  const jobs = jobsOf(
    { store: { location, agent }, settings: options.learning, emit },
    { everyMs, pull: options.pull, before },
  );
  const otlp = receiver(memory, { limit, redact, emit });
  const browser = browsing(memory, { location, agent }, emit);
  const agents = storeAgents(memory, agent ?? 'default', options);
  const api = agents.routed(
    apiOf(allRoutes({ memory, browser, jobs, redact, held, agents, owner }), options),
    (other) => otherAgent(other, options, { held, agents }),
  );

  const server = createServer(dispatcher({ admit, monitor, otlp: otlp.handle, forward, api, limit }));

  async function close(): Promise<void> {
    monitor.stop();
    held.close();
    jobs.close();
    otlp.stop();
    await stopListening(server);
    await Promise.all([browser.close(), agents.close()]);
    await otlp.build('all');
    await memory.close();
  }
  server.keepAliveTimeout = keepAliveMs;
  const url = await listen(server, host, options.port).catch((error) =>
    close().then(() => Promise.reject(error)),
  );
  void memory.ready();
  return { url, ui: admit.madeToken ? `${url}/#/?token=${admit.madeToken}` : `${url}/`, close };
}

/** The UI's work on another agent of the store. Nothing is recorded for it, and nothing runs on a schedule. */
function otherAgent(
  agent: string,
  options: ServerOptions,
  common: Pick<Parameters<typeof allRoutes>[0], 'held' | 'agents'>,
): AgentApi {
  const { emit } = options;
  const { store: location, redact } = options.memory;
  const onWarning = (message: string): void => emit({ type: 'warning', message });
  const memory = ownMemory({ ...options.memory, agent, lessons: undefined, watch: undefined, onWarning });
  const jobs = jobsOf(
    { store: { location, agent }, settings: options.learning, emit },
    { before: memory.store },
  );
  const browser = browsing(memory, { location, agent }, emit);
  return {
    api: apiOf(allRoutes({ memory, browser, jobs, redact, ...common }), options),
    async close() {
      jobs.close();
      await browser.close();
      await memory.close();
    },
  };
}

const holdsCalls = ({ watch }: MemoryOptions): boolean =>
  [...Object.values(watch?.guards ?? {}), ...Object.values(watch?.checks ?? {})].includes('approval');

function proxyOf(memory: OwnMemory, { upstream, learning, maxBody, emit }: ServerOptions): Handler {
  if (upstream === undefined)
    return () =>
      Promise.reject(
        new Refusal(404, 'This server was started without a proxy. Restart it with --upstream URL.'),
      );
  const isLocal = /^local(?::(?!\/\/)|$)/.test(upstream);
  return proxy(
    memory,
    isLocal
      ? upstreamOf(namedModel(upstream, { contextSize: learning.contextSize }), emit, maxBody)
      : upstreamAt(upstream),
    maxBody,
  );
}

function apiOf(routes: readonly Route[], tokens: Tokens): ApiHandler {
  const { version } = createRequire(import.meta.url)('#package/package.json');
  const app = application(routes, openApi(routes, version, tokens));
  return (request, response, admitted) =>
    getRequestListener((fetched) => app.fetch(fetched, admitted), { overrideGlobalObjects: false })(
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
