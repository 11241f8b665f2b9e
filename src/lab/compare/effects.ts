import { UsageError } from '../../core/errors.js';
import type { Journal } from '../../core/job.js';
import type { Actor } from '../../core/roles.js';
import { type Tool, withTools } from '../../core/scene.js';
import type { Scope } from '../../core/scope.js';
import { journalKey } from '../../platform/models/journalled.js';
import type { Problem } from '../benchmarks/benchmark.js';

interface Work {
  problem: Problem;
  actor: Actor;
}

interface Guarding {
  journal: Journal;
  /** From 1. */
  repeat: number;
  /** The actor has side effects that we cannot see. */
  sideEffects: boolean;
}

/** Stops a comparison before a second method or repeat does to the world what another has done for the same task. */
export function withEffectsOnce({ problem, actor }: Work, { journal, repeat, sideEffects }: Guarding): Work {
  const { environment } = problem;

  const guarded = effectGuard(problem.task, journal, repeat);

  const guardedTool = (tool: Tool, opened: Scope): Tool =>
    tool.effect === 'read' || tool.effect === 'write'
      ? tool
      : {
          ...tool,
          run: (input, scope) => guarded(`The tool ${tool.name}`, opened, () => tool.run(input, scope)),
        };

  return {
    actor: sideEffects
      ? (asked, context) => guarded('The agent', context, () => actor(asked, context))
      : actor,
    problem: {
      ...problem,
      environment:
        environment &&
        (async (asked, opened) => {
          const scene = await environment(asked, opened);
          return withTools(
            scene,
            scene.tools.map((tool) => guardedTool(tool, opened)),
          );
        }),
    },
  };
}

/** Gives a function that does the work, unless another method or repeat has had that effect for this task. */
function effectGuard(task: Problem['task'], journal: Journal, repeat: number) {
  return async function guarded<Result>(
    what: string,
    { path }: Scope,
    work: () => Result | Promise<Result>,
  ): Promise<Result> {
    const done = journalKey('effect', task, what);
    const allowed = journalKey(
      done,
      repeat,
      path.find((segment) => segment.startsWith('method:')),
    );
    if (!(await journal.read(allowed))) {
      if (repeat > 1 || (await journal.read(done)))
        throw new UsageError(
          `${what} has side effects, and another method or repeat would cause them again for task ${task.id}. Run the comparison against a test system, and add --repeat-effects.`,
        );
      await journal.write(allowed, true);
    }
    const result = await work();
    await journal.write(done, true);
    return result;
  };
}
