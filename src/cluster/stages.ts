import type { Executor, Units } from '../core/executor.js';

/** Where an operation stands: at a `map` that waits for its results, or at its end. */
export type Stage =
  | { unit: string; inputs: readonly unknown[]; next(results: unknown[]): Promise<Stage> }
  | { result: unknown };

/** Runs phases up to their first `map` that has inputs. Given the same results, any process comes to the same stages. */
export function firstStage(phases: (executor: Executor<Units>) => Promise<unknown>): Promise<Stage> {
  let waiter: { resolve(stage: Stage): void; reject(error: unknown): void };
  const nextStage = (): Promise<Stage> =>
    new Promise((resolve, reject) => {
      waiter = { resolve, reject };
    });

  const first = nextStage();
  const executor: Executor<Units> = {
    map: (unit, inputs) =>
      new Promise((resume) => {
        function next(results: unknown[]): Promise<Stage> {
          resume(results as never[]);
          return nextStage();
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
