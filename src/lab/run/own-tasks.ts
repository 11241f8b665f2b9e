import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Models } from '../../core/model.js';
import { readTable } from '../../platform/files/table.js';
import type { Benchmark } from '../benchmarks/benchmark.js';
import { benchmarks } from '../benchmarks/index.js';
import { toEvaluator } from '../evaluators/check.js';
import { actorNamed, evaluatorNamed } from './named-roles.js';
import type { TaskSettings } from './settings.js';
import { type TaskRow, taskRows } from './task-rows.js';
import type { UserModule } from './user-module.js';

/** The user's task file or module, as a benchmark with one split. */
export async function ownTasks(
  { tasks: path, evaluator }: TaskSettings,
  module: UserModule,
): Promise<Benchmark> {
  const rows = await readRows(path, module);
  const own = module.evaluator && toEvaluator(module.evaluator);
  const checkFor = ({ task, expected }: TaskRow, models: Models) =>
    typeof evaluator === 'function'
      ? evaluator
      : (!evaluator && own) || evaluatorNamed(evaluator ?? 'exact', models, { id: task.id, expected });

  return {
    // Ids belong to their file, and two files may have one name.
    name: `${basename(path)}@${fingerprint(
      rows.map(({ task }) => task),
      8,
    )}`,
    splits: ['all'],
    problems: async (_split, { models }) =>
      rows.map((row) => ({
        task: row.task,
        environment: module.environment,
        check: checkFor(row, models),
        reference: row.expected && { output: row.expected[0] },
      })),
    actor: (models) => actorNamed(module.environment ? 'react' : 'direct', models),
  };
}

async function readRows(path: string, module: UserModule): Promise<TaskRow[]> {
  if (!existsSync(path)) {
    throw new UsageError(
      `There is no file or benchmark named "${path}". The benchmarks are: ${[...benchmarks.keys()].join(', ')}.`,
    );
  }
  if (!module.tasks) {
    const rows = await readTable(path, { columns: ['input'] });
    return taskRows(rows.map(({ line, values }) => ({ place: `${path}, line ${line},`, values })));
  }
  const rows = typeof module.tasks === 'function' ? await module.tasks() : module.tasks;
  if (!Array.isArray(rows))
    throw new UsageError(`${path} must export \`tasks\` as an array of { id, input, expected }.`);
  return taskRows(rows.map((values, at) => ({ place: `Task ${at + 1} of ${path}`, values })));
}
