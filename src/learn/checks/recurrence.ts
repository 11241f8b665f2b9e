import { canonical } from '../../core/json.js';
import { approved, type Lesson } from '../../core/lesson.js';
import { appendTo } from '../../core/lists.js';
import type { Store, StoredTrace } from '../../core/store.js';
import { isSubAgent } from '../../core/trial.js';
import { outcomeOf, type RunCounts } from './backtest/index.js';

/** What an approved check has seen in the runs that began after its approval. */
export interface Recurrence {
  /** ISO 8601. */
  since: string;
  /** Those that gave it something to judge. */
  runs: number;
  /** Those in which it fires. That includes those in which it stopped a call at run time. */
  failedRuns: number;
  passedRuns: number;
  unknownRuns: number;
}

/** Each starts at the version from which the lesson has been approved with its present check. */
export async function recurrencesFor(
  store: Store,
  lessons: readonly Pick<Lesson, 'id' | 'check'>[],
): Promise<Map<string, Recurrence>> {
  const versions = new Map<string, (Lesson & { at: string })[]>();
  for (const version of await store.lessons.history()) appendTo(versions, version.id, version);
  const recurrences = new Map<string, Recurrence>();
  for (const { id, check } of lessons) {
    const own = versions.get(id) ?? [];
    const isOther = (one: Lesson): boolean =>
      !approved.includes(one.status) || canonical(one.check) !== canonical(check);
    const since = own[own.findLastIndex(isOther) + 1]?.at;
    if (since) recurrences.set(id, { since, runs: 0, failedRuns: 0, passedRuns: 0, unknownRuns: 0 });
  }
  return recurrences;
}

/** A call that the check stopped at run time is no step of the run, so its record counts too. */
export function addRun(recurrence: Recurrence, id: string, trace: StoredTrace, replayed?: RunCounts): void {
  if (isSubAgent(trace)) return;
  const records: readonly { cause: string; check?: { lesson: string; outcome: string } }[] =
    trace.trajectory.interventions ?? [];
  const wasStopped = records.some(({ check }) => check?.lesson === id && check.outcome === 'stopped');
  if (wasStopped || replayed) recurrence.runs++;
  if (wasStopped || replayed?.stoppedCalls) recurrence[`${outcomeOf(trace)}Runs`]++;
}
