import type { Journal } from '../../core/job.js';
import { once } from '../../core/once.js';
import type { Actor, Context } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Problem } from '../benchmarks/benchmark.js';

/**
 * Moves a first attempt that was given no advice to a place in the job that belongs to no method.
 * The journal then answers every later method's model calls, agent and tools from the first one's, and
 * the replayed calls count in its tokens. Make one for each method, and run the methods of a task in turn.
 */
export function sharingFirstAttempt(
  given: { problem: Problem; actor: Actor; temperature?: number; ownAgent?: boolean },
  journal: Journal,
): { problem: Problem; actor: Actor } {
  const { task, opening, environment, check, grade } = given.problem;
  const unaided = ({ path, advice, temperature, oversee }: Scope & Partial<Context>): boolean =>
    !advice &&
    // A user's agent is journalled as a whole, so a shared attempt would never meet the guards or the checks.
    !(oversee && given.ownAgent) &&
    temperature === given.temperature &&
    path.filter((segment) => segment.startsWith('trial:')).join() === 'trial:1';
  const placed = <S extends Scope>(scope: S): S => (unaided(scope) ? common(scope) : scope);
  let shared = false;

  return {
    actor(asked, context) {
      shared = unaided(context);
      return given.actor(asked, placed(context));
    },
    problem: {
      ...given.problem,
      opening: opening && ((scope) => opening(common(scope))),
      environment: environment && ((asked, scope) => environment(asked, placed(scope))),
      check: (trajectory, context) => check(trajectory, shared ? common(context) : context),
      // One attempt gets one grade, whoever asks, even from tests that are flaky.
      grade:
        grade &&
        ((trajectory, context) => {
          const { steps, output } = trajectory;
          const key = journalKey('grade', common(context).path, task, steps, output, context.state);
          return once(journal, key, () => grade(trajectory, common(context)));
        }),
    },
  };
}

/** Seeds leave out every segment that starts with `method:`, so they stay as they were. */
function common<S extends Scope>(scope: S): S {
  return {
    ...scope,
    path: scope.path.map((segment) => (segment.startsWith('method:') ? 'method:*' : segment)),
  };
}
