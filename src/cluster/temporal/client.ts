import { setTimeout as sleep } from 'node:timers/promises';
import {
  ApplicationFailure,
  CancelledFailure,
  Client,
  Connection,
  isGrpcServiceError,
  TerminatedFailure,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { UnrepeatError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Ending, Workflow } from '../dispatch.js';
import type { Start } from './protocol.js';
import { type Target, unreachable } from './target.js';

interface Limits extends Pick<Start, 'mostEvents'> {
  workerTimeoutMs: number;
}

/** Temporal allows a workflow 2,000 activities at once. */
const lanes = { usual: 256, most: 1000 };
const outage = { tries: 120, pauseMs: 5000 };
const activityQueue = 2;

export async function connect(target: Target, limits: Limits) {
  const connection = Connection.lazy({ ...target.connection, connectTimeout: '5 seconds' });
  try {
    await connection.ensureConnected();
    await connection.workflowService.describeNamespace({ namespace: target.namespace });
  } catch (cause) {
    await connection.close();
    throw unreachable(target, cause);
  }
  const client = new Client({ connection, namespace: target.namespace });
  return {
    workflowOf: (job: string, emit: Emit) => workflowOf(job, { client, target, emit, ...limits }),
    close: () => connection.close(),
  };
}

function workflowOf(job: string, context: Limits & { client: Client; target: Target; emit: Emit }): Workflow {
  const { client, target, emit, mostEvents, workerTimeoutMs } = context;
  const { namespace, taskQueue } = target;
  const workflowId = `unrepeat-${job}`;
  const handle = client.workflow.getHandle(workflowId);
  const explain = (cause: unknown): never => {
    throw cause instanceof UnrepeatError ? cause : unreachable(target, cause);
  };

  async function hasWorkers(): Promise<boolean> {
    const request = { namespace, taskQueue: { name: taskQueue }, taskQueueType: activityQueue };
    return (await client.workflowService.describeTaskQueue(request)).pollers.length > 0;
  }

  /** Only a worker can act on a cancellation, so without one in time the workflow is terminated. */
  async function cancel(): Promise<void> {
    await handle.cancel();
    const limit = sleep((await hasWorkers()) ? workerTimeoutMs : 0, undefined, { ref: false });
    if (!(await Promise.race([endingOf(handle), limit])))
      await handle.terminate('No worker acknowledged the cancellation.');
  }

  return {
    isRunning: () =>
      handle
        .describe()
        .then(({ status }) => status.name === 'RUNNING', ifMissing(false))
        .catch(explain),
    hasWorkers: () => hasWorkers().catch(explain),
    async start(ref, { operation, concurrency = lanes.usual }) {
      const start: Start = { ticket: ref, mostEvents, lanes: Math.min(concurrency, lanes.most) };
      const [type = operation] = operation.split('/');
      await client.workflow.start(type, { workflowId, taskQueue, args: [start] }).catch(explain);
    },
    ended: () => patiently(() => endingOf(handle), emit).catch(explain),
    cancel: () =>
      cancel()
        .catch(ifMissing(undefined))
        .catch((cause) => {
          emit({
            type: 'warning',
            message: `Workflow ${workflowId} could not be cancelled, and may go on. To end it: temporal workflow terminate --workflow-id ${workflowId}`,
          });
          explain(cause);
        }),
  };
}

const ifMissing =
  <T>(value: T) =>
  (error: unknown): T => {
    if (error instanceof WorkflowNotFoundError) return value;
    throw error;
  };

async function endingOf(handle: WorkflowHandle): Promise<Ending> {
  try {
    await handle.result();
    return 'completed';
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) throw error;
    const { cause } = error;
    if (cause instanceof CancelledFailure || cause instanceof TerminatedFailure) return 'cancelled';
    return cause?.cause instanceof ApplicationFailure && cause.cause.type === 'JobGone' ? 'gone' : 'failed';
  }
}

async function patiently<T>(ask: () => Promise<T>, emit: Emit): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await ask();
    } catch (error) {
      const isAway = !(error instanceof WorkflowNotFoundError) && isGrpcServiceError(Object(error).cause);
      if (!isAway || tries === outage.tries) throw error;
      emit({ type: 'warning', message: 'Temporal is unavailable. Waiting for it to come back.' });
      await sleep(outage.pauseMs);
    }
  }
}
