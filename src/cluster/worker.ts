import { createServer } from 'node:http';
import type { Log } from '../platform/monitoring/log.js';
import { type Probes, probes, processRegistry } from '../platform/monitoring/probes.js';
import { openStore } from '../platform/store/open-store.js';
import { listen } from '../server/listen.js';
import type { WorkerResources } from './job-session.js';
import { monitoring } from './monitoring.js';
import { SessionPool } from './session-pool.js';
import { type TemporalOptions, targetOf } from './temporal/target.js';
import { withSdk } from './temporal/with-sdk.js';

export interface WorkerOptions extends TemporalOptions, Pick<WorkerResources, 'server'> {
  store?: string;
  slots: number;
  /** How long the units under way may go on after the signal. */
  graceMs: number;
  /** Of the health, readiness and metrics routes. With no port there are none. */
  port?: number;
  host: string;
  log: Log;
  onReady(url?: string): void;
}

/** Long enough for a failover. Whatever a unit has paid for is lost if it cannot be journalled. */
const storeWaitMs = 300_000;

/** Takes units until the signal aborts. */
export async function work(options: WorkerOptions, signal: AbortSignal): Promise<void> {
  const { slots, graceMs, server, log } = options;
  const target = targetOf(options);
  const { poller } = await withSdk(() => import('./temporal/worker.js'));
  const registry = processRegistry();
  const monitor = monitoring(registry, slots, log);
  const store = await openStore({ location: options.store, lockWaitMs: storeWaitMs });
  const sessions = new SessionPool({ store, server, emit: monitor.emit, log });
  try {
    const { run, ping } = await poller(target, { slots, graceMs, sessionPool: sessions, monitor, log });
    const checks = { store: () => store.jobs.agentOf(''), temporal: ping };
    const routes = await serving(probes(registry, checks, signal), options);
    signal.addEventListener('abort', () =>
      log('info', 'Stopping. This worker takes no more work.', { graceMs }),
    );
    log('info', 'Ready.', { taskQueue: target.taskQueue, slots, url: routes?.url });
    options.onReady(routes?.url);
    await run(signal).finally(routes?.close);
  } finally {
    await sessions.close();
    await store.close();
  }
  log('info', 'Stopped.');
}

async function serving({ health, metrics }: Probes, { port, host }: WorkerOptions) {
  if (port === undefined) return undefined;
  const server = createServer(async (request, response) => {
    if (!(await health(request, response)) && !(await metrics(request, response)))
      response.writeHead(404).end('A worker has /healthz, /readyz and /metrics.\n');
  });
  return { url: await listen(server, host, port), close: () => server.close().closeAllConnections() };
}
