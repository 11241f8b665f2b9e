import { UnrepeatError, UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Units } from '../core/executor.js';
import { fingerprint } from '../core/json.js';
import type { Store } from '../core/store.js';
import { signalOn } from '../platform/jobs/in-job.js';
import { type JobContext, jobContextOf, type PreparedUnits } from '../platform/jobs/operation.js';
import { modelDestinations } from '../platform/models/destination.js';
import type { Log } from '../platform/monitoring/log.js';
import { type JobSpec, ownVersion } from './job-spec.js';
import { operations } from './operations.js';
import { type Planner, planner } from './planner.js';
import { type ExecutionRef, type SharedState, sharedStateOf } from './shared-state.js';

/** The job was finished, abandoned or taken over, or it is in another store. */
export class JobGone extends UnrepeatError {}

export interface UnitAddress {
  phase: number;
  unit: string;
  position: number;
}

/** What a worker uses for every job. */
export interface WorkerResources {
  store: Store;
  /** The one server that gets this key, whichever a job names. */
  server?: { baseUrl?: string; apiKey: string };
  emit: Emit;
  log: Log;
}

/** What one worker holds open for one execution of a job. */
export interface JobSession {
  shared: SharedState;
  signal: AbortSignal;
  plan: Planner;
  /** Does the unit and hands over its result, unless that was done before. */
  perform(place: UnitAddress): Promise<void>;
  close(): Promise<void>;
}

const mostWarnings = 50;

/** Takes a lease. The units are built at their first use, so that whatever is wrong with them can be handed over. */
export async function openSession(
  resources: WorkerResources,
  ref: ExecutionRef & { isRetry: boolean },
  outer: AbortSignal,
): Promise<JobSession> {
  const agent = await resources.store.jobs.agentOf(ref.job);
  const store = resources.store.forAgent(agent ?? 'default');
  const job = await store.jobs.join(ref.job, ref.timeoutMs);
  const given = job && (await sharedStateOf(job.handover).spec.get());
  if (!job || given?.ticket.execution !== ref.execution) {
    await job?.close('unfinished');
    throw new JobGone(`Job ${ref.job} has no work for workers in this store.`);
  }
  const shared = sharedStateOf(job.handover);
  const signal = signalOn(job, outer);
  const jobContext = jobContextOf(store, job, {
    path: [],
    signal,
    emit: passingWarnings(shared, resources.emit),
  });
  const settings = settingsFor(given.brief, resources, ref.isRetry, jobContext.scope.emit) as never;
  for (const reader of modelDestinations(given.brief.settings))
    resources.log('info', `Text from the job's runs goes to ${reader}.`, { job: ref.job });
  let prepared: Promise<PreparedUnits<Units>> | undefined;

  return {
    shared,
    signal,
    plan: planner(async (executor) => operationIn(given.brief).phases(executor, settings), shared),
    async perform(place) {
      prepared ??= prepareUnits(given.brief, jobContext, settings);
      await perform(place, (await prepared).units, jobContext, shared);
    },
    async close() {
      await prepared?.then(({ close }) => close?.()).catch(() => {});
      await job.close('unfinished');
    },
  };
}

async function perform(
  { phase, unit, position }: UnitAddress,
  units: Units,
  jobContext: JobContext,
  shared: SharedState,
): Promise<void> {
  const [input, earlier, stopped] = await Promise.all([
    shared.inputs(phase).get(position),
    shared.results(phase).get(position),
    shared.stopped.get(),
  ]);
  if (earlier !== undefined) return;
  if (input === undefined)
    throw new JobGone(`Another process has taken over job ${jobContext.job.id} from its workers.`);
  if (stopped) jobContext.breaker.stop(stopped);
  const result = await units[unit]?.(input as never);
  // An interrupted unit reports an error as its result. Here another worker is to take it on.
  jobContext.scope.signal.throwIfAborted();
  if (jobContext.breaker.stopped && !stopped) await shared.stopped.put(jobContext.breaker.stopped);
  await shared.results(phase).put([result], position);
}

function operationIn({ operation: name, version }: JobSpec) {
  const operation = operations.get(name);
  if (operation && version === ownVersion()) return operation;
  throw new UsageError(
    `The job was started by unrepeat ${version}, and this worker runs ${ownVersion()}. Use the same version everywhere.`,
  );
}

async function prepareUnits(
  spec: JobSpec,
  jobContext: JobContext,
  settings: never,
): Promise<PreparedUnits<Units>> {
  const prepared = await operationIn(spec).prepare(jobContext, settings);
  if (fingerprint(prepared.material) === spec.material) return prepared;
  await prepared.close?.();
  throw new UsageError(
    "The worker's task or agent files differ from those that the command read. Give every worker the same files at the same paths, and do not change them during a job.",
  );
}

function settingsFor(
  { settings }: JobSpec,
  { server }: WorkerResources,
  isRetry: boolean,
  emit: Emit,
): object {
  const { baseUrl, assume } = settings;
  const isOurs =
    baseUrl !== undefined && server?.baseUrl?.replace(/\/+$/, '') === `${baseUrl}`.replace(/\/+$/, '');
  if (server && baseUrl && !isOurs) {
    const message = `A worker did not send its UNREPEAT_API_KEY. To send it, start the worker with --base-url ${baseUrl}.`;
    emit({ type: 'warning', message });
  }
  // A person spoke of what an earlier command left unknown, and not of what a worker has left since.
  return { ...settings, apiKey: isOurs ? server?.apiKey : undefined, assume: isRetry ? undefined : assume };
}

/** A warning may quote users' text, so it goes to the command and not to the worker's log. */
function passingWarnings(shared: SharedState, emit: Emit): Emit {
  const passed = new Set<string>();
  return (event) => {
    emit(event);
    if (event.type !== 'warning' || passed.has(event.message) || passed.size >= mostWarnings) return;
    passed.add(event.message);
    shared.warnings.add(event.message).catch(() => {});
  };
}
