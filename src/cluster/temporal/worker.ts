import { createRequire } from 'node:module';
import {
  DefaultLogger,
  makeTelemetryFilterString,
  NativeConnection,
  Runtime,
  Worker,
} from '@temporalio/worker';
import { messageOf } from '../../core/errors.js';
import type { Log } from '../../platform/monitoring/log.js';
import type { Monitoring } from '../monitoring.js';
import type { SessionPool } from '../session-pool.js';
import { activitiesOf } from './activities.js';
import { type Target, unreachable } from './target.js';

export interface Poller {
  /** Takes work until the signal aborts, then lets the units under way end or gives them back. */
  run(signal: AbortSignal): Promise<void>;
  /** Throws unless Temporal answers. */
  ping(): Promise<unknown>;
}

export interface PollerOptions {
  slots: number;
  graceMs: number;
  sessionPool: SessionPool;
  monitor: Monitoring;
  log: Log;
}

/** After the grace, for the user's code that ignores its signal. */
const forceMs = 10_000;

export async function poller(
  target: Target,
  { slots, graceMs, sessionPool, monitor, log }: PollerOptions,
): Promise<Poller> {
  const { namespace, taskQueue } = target;
  install(log);
  const explain = (cause: unknown): never => {
    throw unreachable(target, cause);
  };
  const connection = await NativeConnection.connect(target.connection).catch(explain);
  const ping = () => connection.workflowService.describeNamespace({ namespace });
  await ping().catch(explain);

  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue,
    workflowsPath: createRequire(import.meta.url).resolve('#package/dist/cluster/temporal/workflows.js'),
    activities: activitiesOf(sessionPool, monitor),
    maxConcurrentActivityTaskExecutions: slots,
    maxCachedWorkflows: 100,
    // A cancellation comes back with a heartbeat, and a dead worker's workflows wait for its own queue.
    maxHeartbeatThrottleInterval: '2 seconds',
    stickyQueueScheduleToStartTimeout: '2 seconds',
    shutdownGraceTime: graceMs,
    shutdownForceTime: graceMs + forceMs,
  });
  return {
    ping,
    async run(signal) {
      const running = worker.run();
      if (signal.aborted) worker.shutdown();
      else signal.addEventListener('abort', () => worker.getState() === 'RUNNING' && worker.shutdown());
      try {
        await running;
        await connection.close();
      } catch (error) {
        if (!signal.aborted) throw error;
        log(
          'warning',
          'Some units of work did not stop in time. Temporal will give them to another worker.',
          { reason: messageOf(error) },
        );
      }
    },
  };
}

/** Left alone, the SDK prints in a format of its own and takes over the process's signals. */
function install(log: Log): void {
  const logger = new DefaultLogger('WARN', ({ level, message, meta }) => {
    // A failed activity is logged by the monitor, and a failed workflow is reported by its command.
    if (level === 'WARN' && ['worker', 'workflow'].includes(meta?.sdkComponent) && / failed$/.test(message))
      return;
    log(level === 'ERROR' ? 'error' : 'warning', message.slice(0, 300), { source: 'temporal' });
  });
  const filter = makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' });
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter, forward: {} } } });
}
