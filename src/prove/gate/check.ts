import { UnrepeatError } from '../../core/errors.js';
import { unique, uniqueBy } from '../../core/lists.js';
import type { Scope } from '../../core/scope.js';
import { loadWorkload } from '../../lab/run/workload.js';
import type { JobContext, PreparedUnits } from '../../platform/jobs/operation.js';
import type { Attempt, CaseRunner, Treatment } from '../case-runner.js';
import { byReplay } from '../replay/by-replay.js';
import type { Moment } from '../replay/moments.js';
import type { Recordings } from '../replay/recordings.js';
import type { ProveSettings } from '../settings.js';
import { type Attempts, attemptsOn } from '../tasks/attempts.js';
import { onTasks, type ProofContext, proofContextOf } from '../tasks/on-tasks.js';

export interface GatedType {
  type: string;
  name: string;
  /** Its failures in the set, and those that were tried again. */
  failures: number;
  tried: number;
  /** Names of the tasks with the same mistake, and of those that went wrong in another way. */
  repeated: string[];
  otherwiseWrong: string[];
}

export interface Regression {
  type: string;
  /** Names its moment, or its task. Absent where it cannot be tried. */
  case?: string;
  moment?: Moment;
  marks: string[];
}

export interface RegressionSet {
  all: readonly Regression[];
  recordings: Recordings;
  treatment: Treatment;
  /** How many the agent could recall. */
  lessons: number;
  /** Of the lessons and the failures. */
  fingerprint: string;
  close(): Promise<void>;
}

export type GateUnits = {
  list(input: null): Promise<string[]>;
  attempt(id: string): ReturnType<Attempts['make']>;
};

export interface Tried {
  cases: string[];
  results: Awaited<ReturnType<Attempts['make']>>[];
}

interface PreparedGate extends PreparedUnits<GateUnits> {
  runner: CaseRunner;
  placed: readonly Regression[];
}

const arm = '(in use)';

/** Each regression is tried once. Throws for a type of which none can be tried, since it could never fail. */
export async function prepareGate(
  set: RegressionSet,
  jobContext: JobContext,
  settings: ProveSettings,
): Promise<PreparedGate> {
  const { runner, placed, opaque, material } = await placedOn(
    set,
    proofContextOf(jobContext, settings),
    jobContext.scope,
  );
  const types = set.recordings.taxonomy.current;
  const untried = types.find(({ id }) => !placed.some((one) => one.type === id && one.case));
  if (untried) {
    const why =
      runner.way === 'tasks'
        ? 'none of its failures is among these tasks. Name the tasks that it was seen on, or none, for a replay'
        : 'code cannot judge any of its steps. Add --evaluator-model, or name tasks';
    throw new UnrepeatError(`"${untried.name}" cannot be checked: ${why}.`);
  }
  const attempts = attemptsOn(runner, jobContext.job.journal, jobContext.breaker, jobContext.scope);
  const cases = unique(placed.flatMap((one) => one.case ?? []));
  const units: GateUnits = {
    list: async () => cases,
    attempt: (id) => attempts.make({ arm, case: id }, set.treatment),
  };
  return { units, opaque, material: [set.fingerprint, cases, material], runner, placed };
}

export function check(
  set: RegressionSet,
  { runner, placed }: PreparedGate,
  { cases, results }: Tried,
  allow: number,
) {
  const types = set.recordings.taxonomy.current;
  const made = new Map(
    results.flatMap((result, at) => ('error' in result ? [] : [[cases[at], result] as const])),
  );
  const errors = results.flatMap((result) => ('error' in result ? result.error : []));

  const gated = types.map(({ id, name }) => tally(id, name, placed, made, runner.way));
  // Attempts that an outage took are counted as right, so a stopped job fails the gate only on what it saw.
  const planned = (type: string): number =>
    unique(placed.flatMap((one) => (one.type === type && one.case) || [])).length;
  const back = gated.flatMap(({ type, name, repeated, otherwiseWrong, tried }) => {
    // A task can fail for another reason. A step that is wrong in a new way has not been mended.
    const wrong = repeated.length + (runner.way === 'replay' ? otherwiseWrong.length : 0);
    const reason = `It went wrong again in ${wrong} of ${tried}.`;
    return wrong > allow * planned(type) + 1e-9 ? { type, name, reason } : [];
  });
  return { way: runner.way, allow, types: gated, back, errors: errors.length, firstError: errors[0] };
}

async function placedOn({ all, recordings }: RegressionSet, proofContext: ProofContext, scope: Scope) {
  const { settings, models, job } = proofContext;
  const { tasks } = settings;
  if (tasks === undefined) return { runner: byReplay(recordings, proofContext), placed: all, opaque: false };
  const workload = await loadWorkload({ ...settings, tasks }, models, job.journal, scope);
  const runner = await onTasks(workload, proofContext);
  const ids = new Map(runner.tasks.flatMap(({ task, marks }) => marks.map((mark) => [mark, task.id])));
  const placed = all.map((one) => ({ ...one, case: one.marks.map((mark) => ids.get(mark)).find(Boolean) }));
  return { runner, placed, opaque: workload.opaque, material: workload.material };
}

function tally(
  type: string,
  name: string,
  all: readonly Regression[],
  made: ReadonlyMap<string | undefined, Attempt>,
  way: CaseRunner['way'],
): GatedType {
  const own = all.filter((one) => one.type === type);
  const tried = uniqueBy(own, (one) => one.case).flatMap(({ case: id, moment }) => {
    const attempt = made.get(id);
    if (!attempt) return [];
    // On tasks only the detectors read the run. Where they never saw the type, any failure counts.
    const seenAs = way === 'replay' ? type : moment?.finding?.type.id;
    return {
      ...attempt,
      isBack: seenAs === undefined ? attempt.passed === false : attempt.types.includes(seenAs),
    };
  });
  return {
    type,
    name,
    failures: own.length,
    tried: tried.length,
    repeated: tried.flatMap((one) => (one.isBack ? one.name : [])),
    otherwiseWrong: tried.flatMap((one) => (!one.isBack && one.passed === false ? one.name : [])),
  };
}
