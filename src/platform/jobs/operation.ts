import type { Executor, Units } from '../../core/executor.js';
import type { Job } from '../../core/job.js';
import type { Scope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { type Breaker, breaker } from './breaker.js';
import { inProcess } from './in-process.js';

/** What one process has for its part in a job. */
export interface JobContext {
  store: Store;
  job: Job;
  scope: Scope;
  breaker: Breaker;
}

export function jobContextOf(store: Store, job: Job, scope: Scope): JobContext {
  return { store, job, scope, breaker: breaker(scope.signal) };
}

/** An operation's units, ready for work in one process. */
export interface PreparedUnits<U extends Units> {
  units: U;
  /** They run the user's own code, which by default gets one task at a time. */
  opaque?: boolean;
  /** What was read from files. A worker that reads something else refuses the job. */
  material?: unknown;
  close?(): Promise<void>;
}

/** Work that is written once, and carried out in this process or by workers. */
export interface Operation<Settings, U extends Units, Result> {
  /** Its command's, and after a slash perhaps a part's. Workers know those in `operations.ts`. */
  name: string;
  /** Every worker calls this too, with the settings as they come out of JSON. */
  prepare(jobContext: JobContext, settings: Settings): Promise<PreparedUnits<U>>;
  /** One `map` at a time, with no I/O, clock or randomness between them. */
  phases(executor: Executor<U>, settings: Settings): Promise<Result>;
}

export interface OperationRequest extends Pick<PreparedUnits<Units>, 'material'> {
  operation: string;
  settings: object;
  /** Units at once, over all workers. */
  concurrency?: number;
}

export interface Cluster {
  /** Has workers carry out an operation. Gives nothing if the context's signal cancelled it. */
  carryOut(request: OperationRequest, jobContext: JobContext): Promise<{ result: unknown } | undefined>;
}

export interface Placement {
  /** Units at once. The default is 4 in this process, and what its workers take on a cluster. */
  concurrency?: number;
  /** Left out, this process does the work. @internal */
  cluster?: Cluster;
}

export async function carryOut<Settings extends Placement, U extends Units, Result>(
  operation: Operation<Settings, U, Result>,
  { units, opaque, material }: PreparedUnits<U>,
  jobContext: JobContext,
  settings: Settings,
): Promise<Result> {
  const { cluster, concurrency = opaque ? 1 : undefined } = settings;
  const done = await cluster?.carryOut(
    { operation: operation.name, settings, material, concurrency },
    jobContext,
  );
  // After a cancellation the units start nothing, and give what the journal holds.
  return done ? (done.result as Result) : operation.phases(inProcess(units, concurrency ?? 4), settings);
}
