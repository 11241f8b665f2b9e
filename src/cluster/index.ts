import type { Cluster } from '../platform/jobs/operation.js';
import { dispatch } from './dispatch.js';
import { type TemporalOptions, targetOf } from './temporal/target.js';
import { withSdk } from './temporal/with-sdk.js';

export interface ClusterOptions extends TemporalOptions {
  /** A worker that is silent for this long loses its units to another. The default is 30 seconds. */
  workerTimeoutMs?: number;
  /** A workflow goes on as a new run when its history has this many events. */
  mostEvents?: number;
}

/** Connects at once, so that a wrong address shows before any work. */
export async function connectCluster(options: ClusterOptions): Promise<Cluster & { close(): Promise<void> }> {
  const { workerTimeoutMs = 30_000, mostEvents = 9000 } = options;
  const target = targetOf(options);
  const { connect } = await withSdk(() => import('./temporal/client.js'));
  const temporal = await connect(target, { workerTimeoutMs, mostEvents });
  return {
    carryOut: (request, jobContext) =>
      dispatch(
        request,
        jobContext,
        temporal.workflowOf(jobContext.job.id, jobContext.scope.emit),
        workerTimeoutMs,
      ),
    close: temporal.close,
  };
}
