import { UnrepeatError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import { unique, uniqueBy } from '../../learning/words.js';
import type { Moment } from '../../proof/replay/moments.js';
import { breaker } from '../breaker.js';
import { inProcess } from '../in-process.js';
import { loadWorkload } from '../run/workload.js';
import { attemptsOn } from './attempts.js';
import { byReplay } from './by-replay.js';
import type { Advise, Attempt, Ground } from './ground.js';
import { onTasks, type Surroundings } from './on-tasks.js';
import type { Recordings } from './recordings.js';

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

const arm = '(in use)';

/** Tries every regression once. Throws for a type of which none can be tried, since it could never fail. */
export async function check(
  all: readonly Regression[],
  recordings: Recordings,
  advise: Advise,
  allow: number,
  { scope, ...surroundings }: Surroundings & { scope: Scope },
) {
  const { ground, placed, concurrency } = await placedOn(all, recordings, surroundings, scope);
  const types = recordings.taxonomy.current;
  const untried = types.find(({ id }) => !placed.some((one) => one.type === id && one.case));
  if (untried) {
    const why =
      ground.way === 'tasks'
        ? 'none of its failures is among these tasks'
        : 'code cannot judge any of its steps. Add --evaluator-model, or name tasks';
    throw new UnrepeatError(`"${untried.name}" cannot be checked: ${why}.`);
  }
  const guard = breaker(scope.signal);
  const attempts = attemptsOn(ground, surroundings.job.journal, guard, scope);
  const cases = unique(placed.flatMap((one) => one.case ?? []));
  const units = { attempt: (id: string) => attempts.make({ arm, case: id }, advise) };
  const results = await inProcess(units, surroundings.settings.concurrency ?? concurrency).map(
    'attempt',
    cases,
  );
  const made = new Map(
    results.flatMap((result, at) => ('error' in result ? [] : [[cases[at], result] as const])),
  );
  const errors = results.flatMap((result) => ('error' in result ? result.error : []));

  const gated = types.map(({ id, name }) => tally(id, name, placed, made, ground.way));
  // Attempts that an outage took are counted as right, so a stopped job fails the gate only on what it saw.
  const planned = (type: string): number =>
    unique(placed.flatMap((one) => (one.type === type && one.case) || [])).length;
  const back = gated.flatMap(({ type, name, repeated, otherwiseWrong, tried }) => {
    // A task can fail for another reason. A step that is wrong in a new way has not been mended.
    const wrong = repeated.length + (ground.way === 'replay' ? otherwiseWrong.length : 0);
    const reason = `It went wrong again in ${wrong} of ${tried}.`;
    return wrong > allow * planned(type) + 1e-9 ? { type, name, reason } : [];
  });
  return {
    way: ground.way,
    allow,
    types: gated,
    back,
    errors: errors.length,
    firstError: errors[0],
    stopped: guard.stopped,
  };
}

async function placedOn(
  all: readonly Regression[],
  recordings: Recordings,
  surroundings: Surroundings,
  scope: Scope,
) {
  const { settings, models, job } = surroundings;
  const { tasks } = settings;
  if (tasks === undefined) return { ground: byReplay(recordings, surroundings), placed: all, concurrency: 4 };
  const workload = await loadWorkload({ ...settings, tasks }, models, job.journal, scope);
  const ground = await onTasks(workload, surroundings);
  const ids = new Map(ground.tasks.flatMap(({ task, marks }) => marks.map((mark) => [mark, task.id])));
  const placed = all.map((one) => ({ ...one, case: one.marks.map((mark) => ids.get(mark)).find(Boolean) }));
  return { ground, placed, concurrency: workload.opaque ? 1 : 4 };
}

function tally(
  type: string,
  name: string,
  all: readonly Regression[],
  made: ReadonlyMap<string | undefined, Attempt>,
  way: Ground['way'],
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
