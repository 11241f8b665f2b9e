import { toActor } from '../../core/agent.js';
import { toContext } from '../../core/context.js';
import {
  type Actor,
  type Context,
  type Evaluator,
  type Reflector,
  trajectoryOf,
  withAdvice,
} from '../../core/roles.js';
import { within } from '../../core/scope.js';
import type { Task, Trial, Verdict } from '../../core/trial.js';
import type { Carry } from '../../core/trial-loop.js';
import { toEvaluator } from '../evaluators/check.js';
import { carryReflections } from './carry.js';
import { blamesTheTests, codeOf } from './code-reflector.js';
import { type Solver, type TrialLimits, trialsOf } from './repeating.js';

/** A task whose output is code, and whose check runs tests. */
export interface ProgrammingTask extends Task {
  /** The tag of a Markdown code block, such as `python`. */
  language: string;
}

export function isProgramming(task: Task): task is ProgrammingTask {
  return 'language' in task;
}

export interface RepairOptions extends TrialLimits {
  actor: Actor;
  /** Without one, no trial is known to be good, so all of them are used. */
  evaluator?: Evaluator;
  reflector?: Reflector;
}

const untested: Verdict = { passed: null, judge: 'tool' };

/**
 * Reflexion for programs (Shinn et al., 2023, section 4.3). The latest code is always what is submitted.
 * The trial loop goes on exactly while verdicts fail. This one also goes on with no verdict, and stops at a
 * failed one when the reflection blames the tests.
 */
export function repair({ actor, evaluator, reflector, ...limits }: RepairOptions): Solver {
  const maxTrials = trialsOf(limits);
  const act = toActor(actor);
  const check = evaluator && toEvaluator(evaluator);
  return async (task, given) => {
    const outer: Context = toContext(given);
    const trials: Trial[] = [];
    for (let number = 1; ; number++) {
      const context = within(outer, `trial:${number}`);
      const attempt = await act(task, withAdvice(context, carryLastCode(trials, context).advice));
      const trajectory = trajectoryOf(task, attempt);
      const verdict = (await check?.(trajectory, within(context, 'check'))) ?? untested;
      const trial: Trial = { trajectory, verdict };
      trials.push(trial);
      context.emit({ type: 'trial_judged', task, number, trial });
      const outcome = { ...attempt, verdict, trials };
      if ((check && verdict.passed !== false) || number >= maxTrials) return outcome;

      const reflection = await reflector?.(trials, within(context, 'reflect'));
      if (!reflection) continue;
      trial.reflection = reflection;
      context.emit({ type: 'reflection_written', task, reflection });
      if (check && blamesTheTests(reflection)) return outcome;
    }
  };
}

/** The last code, its test results and the one reflection on it. */
const carryLastCode: Carry = (trials, context) => {
  const last = trials.at(-1);
  if (!last) return carryReflections(1)(trials, context);
  const { trajectory, verdict, reflection } = last;
  const tag = isProgramming(trajectory.task) ? trajectory.task.language : '';
  const parts = [
    `Your last code:\n\`\`\`${tag}\n${codeOf(trajectory)}\n\`\`\``,
    verdict.feedback,
    reflection && `Your review: ${reflection.text}`,
    'Write a corrected version.',
  ];
  return { advice: parts.filter(Boolean).join('\n') };
};
