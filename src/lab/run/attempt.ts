import { checked } from '../../attach/watch/checked.js';
import type { Journal } from '../../core/job.js';
import type { Model, Models } from '../../core/model.js';
import { once } from '../../core/once.js';
import { type Actor, type Evaluator, trajectoryOf } from '../../core/roles.js';
import { type Scope, within } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import type { Judge, Trajectory, Verdict } from '../../core/trial.js';
import { soundVerdict } from '../../core/unrestored.js';
import type { Knowledge } from '../../lessons/recall/bearing-on.js';
import type { Account } from '../../platform/jobs/account.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Problem } from '../benchmarks/benchmark.js';
import { openedTask } from '../benchmarks/opening.js';
import { toEvaluator } from '../evaluators/check.js';
import { type LiveMeasures, liveMeasures } from '../measures/live-measures.js';
import type { Method } from '../methods/method.js';
import { keepTrials } from './keep-trials.js';
import { meter } from './meter.js';
import { doubtingRedactedOutput } from './redacted-output.js';
import type { Remember } from './remember.js';
import type { RunSettings } from './settings.js';
import type { Workload } from './workload.js';

/** The constraints are those of the last trial's grade. */
export interface TaskResult extends Pick<Verdict, 'constraints' | 'unchecked'> {
  task: string;
  /** The grade of the last trial. Null when it is unknown, or when there was an error. */
  passed: boolean | null;
  /** Whether that grade is apart from the check. */
  graded?: boolean;
  trials: number;
  /** What the check said of each trial. */
  checks: (boolean | null)[];
  /** The kind of judge that steered the retries. */
  judge?: Judge;
  trajectories: string[];
  lessons: string[];
  /** Of the last trial, where it was a conversation. */
  live?: LiveMeasures;
  /** Replayed calls included. */
  usage: Account;
  dropped: { item: string; reason: string }[];
  /** Why there is no verdict. The same command tries the task again. */
  error?: string;
}

export interface AttemptContext
  extends Pick<Workload, 'collection' | 'actor' | 'ownAgent' | 'runsChecks' | 'sideEffects' | 'equipment'> {
  method: Pick<Method, 'name' | 'solver' | 'judgesItself'>;
  remember: Remember;
  settings: Pick<RunSettings, 'trials' | 'memory' | 'temperature' | 'prices' | 'repeatEffects'>;
  models: Models;
  trained?: Model;
  knowledge: Knowledge;
  /** Where the trials are kept. */
  store: Store;
  journal: Journal;
}

export interface Attempted {
  result: TaskResult;
  /** Why the last trial has no verdict, where its scene could not be restored. */
  unrestored?: string;
  /** Each trial, with its scene's final state and the tokens used up to its end. */
  history: { trajectory: Trajectory; verdict: Verdict; state: unknown; tokens: number }[];
}

/** Takes one task through the method, grades it, and stores its trials. */
export async function attempt(
  problem: Problem,
  attemptContext: AttemptContext,
  outer: Scope,
): Promise<Attempted> {
  const { method, collection, store } = attemptContext;
  const { task } = problem;
  const scope = within(outer, `method:${method.name}`, `task:${task.id}`);
  const { outcome, lessons, history, usage, dropped } = await solve(problem, attemptContext, scope);
  const grader = graderOf(problem, method);
  const graded = await grader?.(trajectoryOf(task, outcome), {
    ...within(scope, 'grade'),
    state: outcome.state,
  });
  const grade = graded && soundVerdict(graded, outcome.unrestored);

  const { trials, verdict } = outcome;
  const tags = [...outer.path, `method:${method.name}`];
  const trajectories = await keepTrials(store, { collection, problem, trials, grade, lessons, tags });
  const result = {
    task: task.id,
    passed: (grade ?? verdict).passed,
    constraints: (grade ?? verdict).constraints,
    unchecked: (grade ?? verdict).unchecked,
    graded: grade !== undefined,
    trials: trials.length,
    checks: trials.map((trial) => trial.verdict.passed),
    judge: verdict.judge,
    trajectories,
    lessons: lessons.map(({ id }) => id),
    live: liveMeasures({ trajectory: trajectoryOf(task, outcome), verdict }),
    usage,
    dropped,
  };
  return { result, history, unrestored: result.passed === null ? outcome.unrestored?.reason : undefined };
}

/** Where a method's own opinion steers its trials, the check is left to grade them. */
export function graderOf(
  { grade, check }: Problem,
  { judgesItself }: AttemptContext['method'],
): Evaluator | undefined {
  const given = grade ?? (judgesItself ? check : undefined);
  return given && toEvaluator(given);
}

/** All that the method does. The grade is no part of it, and none of its cost. */
async function solve(problem: Problem, attemptContext: AttemptContext, outer: Scope) {
  const { method, settings, models, trained, knowledge, journal } = attemptContext;
  const { trials: maxTrials, memory, temperature, repeatEffects } = settings;
  const { emit, counting, reading, tokensBy } = meter(outer.emit, settings.prices);
  const scope = { ...outer, emit };
  const { check: evaluator, environment } = problem;
  const task = await openedTask(problem, scope);

  // What is recalled is journalled, since the store may have learned more by the time the job resumes.
  const {
    advice,
    examples,
    lessons,
    reflections,
    checks = [],
  } = await once(journal, journalKey('recall', scope.path, task), () => attemptContext.remember(task, scope));
  const overseen = attemptContext.runsChecks ? checked(attemptContext.actor, checks) : attemptContext.actor;
  const actor: Actor = attemptContext.ownAgent ? counting(overseen) : overseen;
  const solver = method.solver({
    ...attemptContext.equipment,
    actor: doubtingRedactedOutput(journal)(actor),
    evaluator,
    environment,
    maxTrials,
    sideEffects: attemptContext.sideEffects,
    repeatEffects,
    memory,
    models,
    trained,
    knowledge,
  });
  const outcome = await solver(task, { ...scope, advice, examples, reflections, temperature });

  const history = outcome.trials.map((trial, at, all) => ({
    trajectory: trial.trajectory,
    verdict: trial.verdict,
    state: trial.state,
    tokens: tokensBy(at < all.length - 1 ? trial : undefined),
  }));
  return { outcome, lessons, history, ...reading() };
}

export function unfinished(task: string, error: string): TaskResult {
  return {
    task,
    passed: null,
    trials: 0,
    checks: [],
    trajectories: [],
    lessons: [],
    usage: {},
    dropped: [],
    error,
  };
}
