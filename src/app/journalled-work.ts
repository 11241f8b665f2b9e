import { rethrowUnlessAgentsFault } from '../core/blame.js';
import { messageOf } from '../core/errors.js';
import type { Journal } from '../core/job.js';
import { callText } from '../core/message.js';
import { type Assumption, atMostOnce, once } from '../core/once.js';
import type { Actor, Evaluator } from '../core/roles.js';
import { type Environment, type Tool, withTools } from '../core/scene.js';
import { journalKey } from '../models/journalled.js';

type Outcome = { value: unknown } | { error: string };

/**
 * On a replay, a read or an external call gives its recorded result without running. A write runs
 * again to restore its scene, and gives the recorded result too, so that the next request is the same.
 */
export function journalledTools(
  environment: Environment,
  journal: Journal,
  assume?: Assumption,
): Environment {
  return async (task, opened) => {
    const scene = await environment(task, opened);
    const counts = new Map<string, number>();

    const journalled =
      (tool: Tool): Tool['run'] =>
      async (input, scope) => {
        // Keyed by the call and not by its step, so that an effect is known again even if the dialogue differs.
        const call = journalKey('tool', opened.path, tool.name, input);
        counts.set(call, (counts.get(call) ?? 0) + 1);
        const key = `${call}:${counts.get(call)}`;
        const work = async (): Promise<Outcome> => {
          try {
            return { value: await tool.run(input, scope) };
          } catch (error) {
            rethrowUnlessAgentsFault(error, scope.signal);
            return { error: messageOf(error) };
          }
        };

        const restored = tool.effect === 'write' ? await work() : undefined;
        const description = `The call ${callText({ name: tool.name, arguments: input })} in task ${task.id}`;
        const outcome = await (tool.effect === 'read' || restored
          ? once(journal, key, async () => restored ?? work())
          : atMostOnce(journal, key, { description, work, lostResult: { value: 'Done.' } }, assume));
        if ('error' in outcome) throw new Error(outcome.error);
        return outcome.value;
      };

    return withTools(
      scene,
      scene.tools.map((tool) => ({ ...tool, run: journalled(tool) })),
    );
  };
}

export interface OpaqueAgent {
  /** Whether an attempt does things that must not be done twice. */
  sideEffects?: boolean;
  assume?: Assumption;
}

/** We cannot see the calls of the user's own agent, so its whole attempt is what gets replayed. */
export function journalledAgent(actor: Actor, journal: Journal, { sideEffects, assume }: OpaqueAgent): Actor {
  return async (task, context) => {
    const key = journalKey('attempt', context.path, task, context.advice);
    const work = async () => ({ attempt: await actor(task, context), state: await context.scene.state?.() });
    const description = `An attempt at task ${task.id}, by an agent with side effects,`;
    const lostResult = { attempt: { output: '', steps: [], ending: 'finished' as const }, state: undefined };
    const { attempt, state } = await (sideEffects
      ? atMostOnce(journal, journalKey('attempt', context.path), { description, work, lostResult }, assume)
      : once(journal, key, work));
    return { state, ...attempt };
  };
}

/** For a judge that may be slow, a person, or looking at a world that has since moved on. */
export function journalledEvaluator(evaluator: Evaluator, journal: Journal): Evaluator {
  return (trajectory, context) =>
    once(journal, journalKey('verdict', context.path, trajectory), () => evaluator(trajectory, context));
}
