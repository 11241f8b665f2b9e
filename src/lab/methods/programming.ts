import { UsageError } from '../../core/errors.js';
import { codeReflector } from '../strategies/code-reflector.js';
import { isProgramming, repair } from '../strategies/repair.js';
import type { Solver } from '../strategies/repeating.js';
import type { Method, MethodParts } from './method.js';

const reflective = (parts: MethodParts) => ({
  ...parts,
  reflector: codeReflector(parts.models('reflector')),
});

/** The paper has a loop of its own for programs. Other tasks stay with the given method. */
export function repairingPrograms(method: Method): Method {
  return { ...method, solver: (parts) => either(repair(reflective(parts)), method.solver(parts)) };
}

export const testsOnly: Method = {
  name: 'tests-only',
  summary: 'For programs: repair from the test results, with no reflection.',
  solver: (parts) => either(repair(parts), refusal('tests-only')),
};

export const reflectionOnly: Method = {
  name: 'reflection-only',
  summary: 'For programs: reflect and rewrite in every attempt, with no tests.',
  solver: (parts) =>
    either(repair({ ...reflective(parts), evaluator: undefined }), refusal('reflection-only')),
};

function either(forPrograms: Solver, forOthers: Solver): Solver {
  return (task, context) => (isProgramming(task) ? forPrograms : forOthers)(task, context);
}

function refusal(name: string): Solver {
  return async () => {
    throw new UsageError(
      `${name} is for programming benchmarks, such as humaneval. Here, use reflexion or last-attempt.`,
    );
  };
}
