import { type Agent, toActor } from '../../core/agent.js';
import { toContext } from '../../core/context.js';
import { UsageError } from '../../core/errors.js';
import type { Actor, Context, Evaluator } from '../../core/roles.js';
import type { Environment } from '../../core/scene.js';
import type { Task } from '../../core/trial.js';
import { type LoopOptions, type Outcome, trialLoop } from '../../core/trial-loop.js';
import { type Check, toEvaluator } from '../evaluators/check.js';
import { effectsOnce, type RepeatEffects } from './effects-once.js';
import { staged } from './staged.js';

export interface RetryOptions {
  actor: Agent;
  evaluator: Check;
  /** Counts the first attempt. The default is 3. */
  maxTrials?: number;
  /** Opens a fresh scene for each trial. */
  environment?: Environment;
  /** The actor has side effects of its own, apart from the scene's tools. It then gets one attempt. */
  sideEffects?: boolean;
  /** Lets a retry do again what has outlasted an earlier trial. */
  repeatEffects?: RepeatEffects;
}

/** An actor that can be called with only a task, and reports its verdict and trials. */
export type Solver = (task: Task, context?: Partial<Context>) => Promise<Outcome>;

export const defaultTrials = 3;

export type TrialLimits = Pick<RetryOptions, 'maxTrials' | 'sideEffects' | 'repeatEffects'>;

export function trialsOf({ maxTrials = defaultTrials, sideEffects, repeatEffects }: TrialLimits): number {
  if (!Number.isInteger(maxTrials) || maxTrials < 1) {
    throw new UsageError(`maxTrials must be a whole number of 1 or more, not ${maxTrials}.`);
  }
  return sideEffects && repeatEffects !== true ? 1 : maxTrials;
}

/** The trial loop, for the forms in which users give their agents and checks. */
export function repeating(options: RetryOptions, loop: Pick<LoopOptions, 'carry' | 'reflector'>): Solver {
  const { actor, evaluator } = options;
  const maxTrials = trialsOf(options);
  if (typeof actor !== 'function' || typeof evaluator !== 'function') {
    throw new UsageError('Give both `actor` and `evaluator` as functions.');
  }
  const strategy = trialLoop({ ...loop, maxTrials, evaluator: wary(toEvaluator(evaluator)) });
  return async (task, context) => {
    if (typeof task?.input !== 'string')
      throw new UsageError('A task must be an object such as { input: "…" }.');
    return strategy(restaged(options))(task, toContext(context));
  };
}

/** The actor, for any number of attempts at one task: each in a fresh scene, and none repeating a side effect. */
export function restaged({ actor, environment, repeatEffects }: Omit<RetryOptions, 'evaluator'>): Actor {
  return staged(environment)(effectsOnce(environment !== undefined, repeatEffects)(toActor(actor)));
}

function wary(evaluator: Evaluator): Evaluator {
  let warned = false;
  return async (trajectory, context) => {
    const verdict = await evaluator(trajectory, context);
    if (!warned && verdict.judge === 'model' && verdict.by !== undefined && verdict.by === trajectory.model) {
      warned = true;
      const message = `${verdict.by} is the only judge of its own work, which often turns right answers into wrong ones. Add a test or a tool as evaluator, or judge with another model.`;
      context.emit({ type: 'warning', message });
    }
    return verdict;
  };
}
