import type { Evaluator } from '../../core/roles.js';
import type { Scope } from '../../core/scope.js';
import type { Trajectory } from '../../core/trial.js';

/** A person is the judge. `ask` shows them the attempt, and returns their hint, or nothing if they accept it. */
export function hint(ask: (trajectory: Trajectory, scope: Scope) => Promise<string | undefined>): Evaluator {
  return async (trajectory, scope) => {
    const feedback = (await ask(trajectory, scope))?.trim();
    return feedback ? { passed: false, judge: 'person', feedback } : { passed: true, judge: 'person' };
  };
}
