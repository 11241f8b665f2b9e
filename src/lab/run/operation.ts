import type { Executor } from '../../core/executor.js';
import { once } from '../../core/once.js';
import type { Scope } from '../../core/scope.js';
import type { Breaker } from '../../platform/jobs/breaker.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Problem } from '../benchmarks/benchmark.js';
import { type AttemptContext, attempt, type TaskResult, unfinished } from './attempt.js';
import { taskIsGone } from './workload.js';

export type RunUnits = {
  list(input: null): Promise<string[]>;
  attempt(task: string): Promise<TaskResult>;
};

export async function runOperation(executor: Executor<RunUnits>): Promise<TaskResult[]> {
  const [tasks = []] = await executor.map('list', [null]);
  return executor.map('attempt', tasks);
}

export function runUnits(
  all: readonly Problem[],
  attemptContext: AttemptContext,
  breaker: Breaker,
  scope: Scope,
): RunUnits {
  const { journal } = attemptContext;
  const problems = new Map(all.map((problem) => [problem.task.id, problem]));
  const count = { done: 0, passed: 0 };
  const show = (): void =>
    scope.emit({
      type: 'progress',
      label: 'tasks',
      done: count.done,
      total: problems.size,
      note: `${count.passed} passed`,
    });

  return {
    async list() {
      show();
      return [...problems.keys()];
    },

    async attempt(id) {
      const problem = problems.get(id);
      if (!problem) return unfinished(id, taskIsGone);
      const key = journalKey('result', problem.task, problem.reference);
      const work = () =>
        once(journal, key, async () => (await attempt(problem, attemptContext, scope)).result);
      const result = await ((await journal.read(key))?.done ? work() : breaker.attempt(work));
      if (!('task' in result) && breaker.stopped) return unfinished(id, result.error);

      count.done++;
      if ('task' in result && result.passed) count.passed++;
      show();
      return 'task' in result ? result : unfinished(id, result.error);
    },
  };
}
