import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import type { Event } from '../../core/events.js';
import { type Account, accountOf, sumAccounts } from '../../platform/jobs/account.js';
import { replyFileFor } from '../../platform/models/batch/spec.js';
import { Refusal } from '../http.js';
import type { Watch } from '../own-process.js';

/** What the UI shows of a job that this server started. */
export interface JobState<Result> {
  /** Of this start. A job that is resumed gets another. */
  id: string;
  /** `none` where code works alone. */
  model: string;
  /** `stopped` is by a person, and `waiting` is for the replies to batch files. */
  status: 'running' | 'stopping' | 'finished' | 'stopped' | 'waiting' | 'failed';
  startedAt: string;
  /** Those that have begun, in order. */
  phases: { label: string; done: number; total?: number }[];
  spent: Account;
  /** Why it failed. */
  reason?: string;
  /** The files of requests that have no reply yet, and where the replies go. */
  batches: { requests: string; replies: string; waiting: number }[];
  notices: string[];
  /** A job that ended early may have one too. */
  result?: Result;
}

export interface Watched<Report, Result> {
  state: JobState<Result>;
  ended: Promise<Report>;
  stop(): void;
}

interface Work<Report, Result> {
  model: string;
  /** What the job had spent before it was resumed. */
  spent?: Account;
  carryOut(watch: Watch): Promise<Report>;
  /** `reason` says why some of the work is left. `spent` is the job's own count, which has what other servers spent on it. */
  summarise(report: Report): { result: Result; reason?: string; spent?: Account };
}

const mostNotices = 10;

export const isUnderWay = (state?: JobState<unknown>): boolean =>
  state?.status === 'running' || state?.status === 'stopping';

/** Starts the work, and keeps its state up to date. */
export function watched<Report, Result>(work: Work<Report, Result>): Watched<Report, Result> {
  const { model, spent = {} } = work;
  const state: JobState<Result> = {
    id: randomUUID(),
    model,
    status: 'running',
    startedAt: new Date().toISOString(),
    phases: [],
    spent,
    batches: [],
    notices: [],
  };
  const stopping = new AbortController();
  const waiting = new Set<string>();

  function end({ result, reason, spent = state.spent }: Partial<JobState<Result>>): void {
    state.result = result;
    state.spent = spent;
    if (reason !== undefined && stopping.signal.aborted) state.status = 'stopped';
    else if (waiting.size > 0) state.status = 'waiting';
    else state.status = reason === undefined ? 'finished' : 'failed';
    if (state.status === 'failed') state.reason = reason;
  }

  const ended = work.carryOut({ stop: stopping.signal, emit: (event) => note(state, event, waiting) });
  ended.then((report) => end(work.summarise(report))).catch((error) => end({ reason: messageOf(error) }));
  return {
    state,
    ended,
    stop() {
      if (!isUnderWay(state)) return;
      state.status = 'stopping';
      stopping.abort(new UnrepeatError('It was stopped.'));
    },
  };
}

function note(state: JobState<unknown>, event: Event, waiting: Set<string>): void {
  if (event.type === 'progress') {
    const { label, done, total } = event;
    state.phases = [...state.phases.filter((phase) => phase.label !== label), { label, done, total }];
  } else if (event.type === 'model_called' && !event.replayed) {
    state.spent = sumAccounts([state.spent, accountOf(event)]);
  } else if (event.type === 'request_waiting' && !waiting.has(event.id)) {
    waiting.add(event.id);
    const file = resolve(event.file);
    const batch = state.batches.find(({ requests }) => requests === file);
    if (batch) batch.waiting++;
    else state.batches.push({ requests: file, replies: replyFileFor(file), waiting: 1 });
  } else if (event.type === 'notice' || event.type === 'warning') {
    state.notices = [...new Set([...state.notices, event.message])].slice(0, mostNotices);
  }
}

/** An action names the job that was on the screen, so that it cannot land on a later one. */
export function expectLatest<Job extends { state: JobState<unknown> }>(
  latest: Job | undefined,
  id: string,
): Job {
  if (latest?.state.id === id) return latest;
  throw new Refusal(409, 'Another job has taken its place, or the server has been restarted.');
}
