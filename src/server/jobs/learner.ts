import { type RoundSummary, summaryOfRound } from '../../browse/round.js';
import { messageOf } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Estimate } from '../../learn/estimate.js';
import type { LearnOptions } from '../../learn/options.js';
import type { LearnReport } from '../../learn/report/fields.js';
import type { StoreOptions } from '../../platform/store/open-store.js';
import type { PullOptions } from '../../traces/pull/options.js';
import { Refusal } from '../http.js';
import { inOwnProcess } from '../own-process.js';
import { puller } from '../puller.js';
import { type JobSettings, ownModel, withModel } from './models.js';
import { expectLatest, isUnderWay, type JobState, type Watched, watched } from './watched.js';

/** What a server's jobs work on and with. */
export interface JobSetUp {
  store: StoreOptions;
  settings: JobSettings;
  /** Aborts when the server stops. */
  signal: AbortSignal;
  emit: Emit;
}

export interface Schedule {
  everyMs?: number;
  /** Before each round. It writes back the causes that the round before found. */
  pull?: PullOptions;
  before(): Promise<unknown>;
}

type Round = Watched<LearnReport, RoundSummary>;

export interface Learner {
  /** With the server's own model. It joins the round that is under way, if there is one. */
  learn(): Promise<LearnReport>;
  /** The round that is under way, or else the last one, whoever started it. */
  latest(): JobState<RoundSummary> | undefined;
  estimate(model: string, signal: AbortSignal): Promise<Estimate>;
  /** A new round has the whole budget, and one that is resumed has what it left. */
  start(model: string): JobState<RoundSummary>;
  resume(id: string): JobState<RoundSummary>;
  stop(id: string): JobState<RoundSummary>;
}

/** Learns in a process of its own, so that no request waits on it, and one round at a time. */
export function learner(setUp: JobSetUp, { everyMs, pull, before }: Schedule): Learner {
  const { store, settings, signal, emit } = setUp;
  const pullNew = pull && puller(pull, store, everyMs, { signal, emit });
  const own = modelUntilGivenUp(settings, emit);
  let latest: Round | undefined;

  function begin(model: string, resumed?: JobState<RoundSummary>): Round {
    if (isUnderWay(latest?.state))
      throw new Refusal(409, 'A round of learning is under way already. Wait for it, or stop it.');
    const options: LearnOptions = { ...withModel(settings, model), fresh: !resumed };
    latest = watched({
      model,
      spent: resumed?.spent,
      async carryOut(watch) {
        await before().then(pullNew);
        return inOwnProcess({ operation: 'learn', store, options }, signal, watch);
      },
      summarise: (report) => ({ result: summaryOfRound(report), reason: report.stopped }),
    });
    return latest;
  }

  const learn = async (): Promise<LearnReport> =>
    latest && isUnderWay(latest.state) ? latest.ended : begin(own.name()).ended.then(own.note);
  if (everyMs !== undefined) schedule(() => !isUnderWay(latest?.state) && learn(), everyMs, setUp);
  return {
    learn,
    latest: () => latest?.state,
    estimate: (model, left) =>
      inOwnProcess(
        { operation: 'estimate learning', store, options: withModel(settings, model) },
        AbortSignal.any([signal, left]),
      ),
    start: (model) => begin(model).state,
    resume(id) {
      const { state } = expectLatest(latest, id);
      return begin(state.model, state).state;
    },
    stop(id) {
      const round = expectLatest(latest, id);
      round.stop();
      return round.state;
    },
  };
}

const mostFailures = 3;
const modelGivenUp = `The model did nothing in ${mostFailures} rounds, so learning goes on without it until a restart.`;

/** A model that achieves nothing in three rounds running is not asked again, unless a person chooses it. */
function modelUntilGivenUp(settings: JobSettings, emit: Emit) {
  let name = ownModel(settings);
  let failures = 0;
  return {
    name: (): string => name,
    note(report: LearnReport): LearnReport {
      failures = report.stopped && report.modelCalls === 0 ? failures + 1 : 0;
      if (report.stopped && failures <= 1)
        emit({ type: 'warning', message: `The model's part of learning stopped early: ${report.stopped}` });
      if (failures < mostFailures) return report;
      name = 'none';
      emit({ type: 'warning', message: modelGivenUp });
      return report;
    },
  };
}

function schedule(
  learnIfIdle: () => Promise<LearnReport> | false,
  everyMs: number,
  { signal, emit }: JobSetUp,
): void {
  function announce({ lessons }: LearnReport): void {
    for (const { id, status, change } of lessons)
      if (change === 'added')
        emit({ type: 'notice', message: `New lesson ${id}, ${status}. Read it with: unrepeat show ${id}` });
  }
  function warn(error: unknown): void {
    if (!signal.aborted) emit({ type: 'warning', message: `Could not learn: ${messageOf(error)}` });
  }
  const timer = setInterval(() => {
    const round = learnIfIdle();
    if (round) round.then(announce, warn);
  }, everyMs);
  signal.addEventListener('abort', () => clearInterval(timer));
}
