import type { Executor, Units } from '../core/executor.js';

/** Where an operation stands: at a `map` that waits for its results, or at its end. */
export type Step =
  { unit: string; inputs: readonly unknown[]; next(results: unknown[]): Promise<Step> } | { result: unknown };

/** Runs phases up to their first `map` that has inputs. Given the same results, any process comes to the same steps. */
export function stepwise(phases: (executor: Executor<Units>) => Promise<unknown>): Promise<Step> {
  let waiter: { resolve(step: Step): void; reject(error: unknown): void };
  const nextStep = (): Promise<Step> =>
    new Promise((resolve, reject) => {
      waiter = { resolve, reject };
    });

  const first = nextStep();
  const executor: Executor<Units> = {
    map: (unit, inputs) =>
      new Promise((resume) => {
        function next(results: unknown[]): Promise<Step> {
          resume(results as never[]);
          return nextStep();
        }
        if (inputs.length === 0) resume([]);
        else waiter.resolve({ unit, inputs, next });
      }),
  };
  phases(executor).then(
    (result) => waiter.resolve({ result }),
    (error) => waiter.reject(error),
  );
  return first;
}
