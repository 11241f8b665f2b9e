import { UsageError } from '../../core/errors.js';
import type { Evaluator, EvaluatorContext } from '../../core/roles.js';
import { within } from '../../core/scope.js';
import type { Trajectory, Verdict } from '../../core/trial.js';

export type CheckResult = boolean | (Omit<Verdict, 'judge'> & Partial<Verdict>);

/** The user's own function. Every evaluator is one too. A throw gives no verdict. */
export type Check = (trajectory: Trajectory, context: EvaluatorContext) => CheckResult | Promise<CheckResult>;

/** An attempt that crashed has failed, whatever a check would make of its remains. */
export function toEvaluator(check: Check): Evaluator {
  return async (trajectory, context) => {
    if (trajectory.ending === 'crashed') return { passed: false, judge: 'tool', feedback: trajectory.output };
    const result = await check(trajectory, context);
    if (typeof result === 'boolean') return { passed: result, judge: 'tool' };
    if (typeof result?.passed === 'boolean' || result?.passed === null) return { judge: 'tool', ...result };
    throw new UsageError(
      `An evaluator must return true, false or { passed, feedback }, but it returned ${JSON.stringify(result)}.`,
    );
  };
}

/** The first failure decides. Without one, it passes if any of them does. */
export function allOf(...checks: readonly Check[]): Evaluator {
  return async (trajectory, context) => {
    const passes: Verdict[] = [];
    for (const [at, check] of checks.entries()) {
      const verdict = await toEvaluator(check)(trajectory, within(context, `part:${at}`));
      if (verdict.passed === false) return verdict;
      if (verdict.passed) passes.push(verdict);
    }
    return passes.find(({ judge }) => judge !== 'model') ?? passes[0] ?? { passed: null, judge: 'tool' };
  };
}
