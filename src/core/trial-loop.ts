import {
  type Actor,
  type Attempt,
  type Context,
  type Evaluator,
  type Reflector,
  trajectoryOf,
  withAdvice,
} from './roles.js';
import { within } from './scope.js';
import type { Task, Trial, Verdict } from './trial.js';
import { soundVerdict } from './unrestored.js';

/** What the trials so far change about the next one. It is asked before the first trial too. */
export type Carry = (
  trials: readonly Trial[],
  context: Context,
) => Partial<Pick<Context, 'advice' | 'temperature' | 'retell'>>;

export interface LoopOptions {
  evaluator: Evaluator;
  carry: Carry;
  reflector?: Reflector;
  /** Counts the first attempt. */
  maxTrials: number;
}

export interface Outcome extends Attempt {
  verdict: Verdict;
  trials: readonly Trial[];
}

/** Attempt, judge, reflect, go again. It stops on an unknown verdict too, which leaves nothing to learn from. */
export function trialLoop({ evaluator, carry, reflector, maxTrials }: LoopOptions) {
  return (actor: Actor) =>
    async (task: Task, outer: Context): Promise<Outcome> => {
      const trials: Trial[] = [];
      for (let number = 1; ; number++) {
        outer.signal.throwIfAborted();
        const context = within(outer, `trial:${number}`);
        const { advice, temperature = context.temperature, retell } = carry(trials, context);

        const attempt = await actor(task, { ...withAdvice(context, advice), temperature, retell });
        const trajectory = trajectoryOf(task, attempt);
        const judged = await evaluator(trajectory, { ...within(context, 'check'), state: attempt.state });
        const verdict = soundVerdict(judged, attempt.unrestored);
        if (verdict !== judged)
          context.emit({
            type: 'warning',
            message: `Attempt ${number} at ${task.id ?? 'the task'} has no verdict. ${verdict.feedback}`,
          });

        const trial: Trial = { trajectory, verdict, state: attempt.state };
        trials.push(trial);
        context.emit({ type: 'trial_judged', task, number, trial });
        if (verdict.passed !== false || number >= maxTrials) return { ...attempt, verdict, trials };

        const reflection = await reflector?.(trials, within(context, 'reflect'));
        if (!reflection) continue;
        trial.reflection = reflection;
        context.emit({ type: 'reflection_written', task, reflection });
      }
    };
}
