import { UnrepeatError, UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { Units } from '../core/executor.js';
import { fingerprint } from '../core/json.js';
import type { Store } from '../core/store.js';
import { signalOn } from '../platform/jobs/in-job.js';
import { type PreparedUnits, type Site, siteOf } from '../platform/jobs/operation.js';
import { modelDestinations } from '../platform/models/destination.js';
import type { Log } from '../platform/monitoring/log.js';
import { type Brief, ownVersion } from './brief.js';
import { type Desk, deskOf, type Ticket } from './desk.js';
import { operations } from './operations.js';
import { type Planner, planner } from './planner.js';

/** The job was finished, abandoned or taken over, or it is in another store. */
export class JobGone extends UnrepeatError {}

export interface UnitAddress {
  phase: number;
  unit: string;
  position: number;
}

/** What a worker brings to every job. */
export interface Premises {
  store: Store;
  /** The one server that gets this key, whichever a job names. */
  server?: { baseUrl?: string; apiKey: string };
  emit: Emit;
  log: Log;
}

/** One worker's stay on one execution. */
export interface Shift {
  desk: Desk;
  signal: AbortSignal;
  plan: Planner;
  /** Does the unit and hands over its result, unless that was done before. */
  perform(place: UnitAddress): Promise<void>;
  close(): Promise<void>;
}

const mostWarnings = 50;

/** Takes a lease. The units are built at their first use, so that whatever is wrong with them can be handed over. */
export async function beginShift(
  premises: Premises,
  ticket: Ticket & { isRetry: boolean },
  outer: AbortSignal,
): Promise<Shift> {
  const agent = await premises.store.jobs.agentOf(ticket.job);
  const store = premises.store.forAgent(agent ?? 'default');
  const job = await store.jobs.join(ticket.job, ticket.timeoutMs);
  const given = job && (await deskOf(job.handover).brief.get());
  if (!job || given?.ticket.execution !== ticket.execution) {
    await job?.close('unfinished');
    throw new JobGone(`Job ${ticket.job} has no work for workers in this store.`);
  }
  const desk = deskOf(job.handover);
  const signal = signalOn(job, outer);
  const site = siteOf(store, job, { path: [], signal, emit: passingWarnings(desk, premises.emit) });
  const settings = settingsFor(given.brief, premises, ticket.isRetry, site.scope.emit) as never;
  for (const reader of modelDestinations(given.brief.settings))
    premises.log('info', `Text from the job's runs goes to ${reader}.`, { job: ticket.job });
  let prepared: Promise<PreparedUnits<Units>> | undefined;

  return {
    desk,
    signal,
    plan: planner(async (executor) => operationIn(given.brief).phases(executor, settings), desk),
    async perform(place) {
      prepared ??= prepareUnits(given.brief, site, settings);
      await perform(place, (await prepared).units, site, desk);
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
  site: Site,
  desk: Desk,
): Promise<void> {
  const [input, earlier, stopped] = await Promise.all([
    desk.inputs(phase).get(position),
    desk.results(phase).get(position),
    desk.stopped.get(),
  ]);
  if (earlier !== undefined) return;
  if (input === undefined) throw new JobGone(`Job ${site.job.id} was taken from its workers.`);
  if (stopped) site.breaker.stop(stopped);
  const result = await units[unit]?.(input as never);
  // An interrupted unit reports an error as its result. Here another worker is to take it on.
  site.scope.signal.throwIfAborted();
  if (site.breaker.stopped && !stopped) await desk.stopped.put(site.breaker.stopped);
  await desk.results(phase).put([result], position);
}

function operationIn({ operation: name, version }: Brief) {
  const operation = operations.get(name);
  if (operation && version === ownVersion()) return operation;
  throw new UsageError(
    `The job is for unrepeat ${version}, and this is ${ownVersion()}. Run one version everywhere.`,
  );
}

async function prepareUnits(brief: Brief, site: Site, settings: never): Promise<PreparedUnits<Units>> {
  const prepared = await operationIn(brief).prepare(site, settings);
  if (fingerprint(prepared.material) === brief.material) return prepared;
  await prepared.close?.();
  throw new UsageError(
    'The tasks or the agent are not those that the command read. Give every worker the same files at the same paths, and leave them as they are during a job.',
  );
}

function settingsFor({ settings }: Brief, { server }: Premises, isRetry: boolean, emit: Emit): object {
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
function passingWarnings(desk: Desk, emit: Emit): Emit {
  const passed = new Set<string>();
  return (event) => {
    emit(event);
    if (event.type !== 'warning' || passed.has(event.message) || passed.size >= mostWarnings) return;
    passed.add(event.message);
    desk.warnings.add(event.message).catch(() => {});
  };
}
