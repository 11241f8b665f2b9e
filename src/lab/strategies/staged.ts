import type { Strategy } from '../../core/roles.js';
import type { Environment } from '../../core/scene.js';
import { graver } from '../../core/unrestored.js';

/** Gives each attempt a fresh scene, and keeps its final state for the evaluator. */
export function staged(environment: Environment | undefined): Strategy {
  if (!environment) return (actor) => actor;
  return (actor) => async (task, context) => {
    const scene = await environment(task, context);
    try {
      const attempt = await actor(task, { ...context, scene });
      const tools = scene.tools.map(({ name, description, parameters, effect }) => ({
        name,
        description,
        parameters,
        effect,
      }));
      const unrestored = graver(attempt.unrestored, scene.unrestored?.());
      return { ...attempt, tools, state: attempt.state ?? (await scene.state?.()), unrestored };
    } finally {
      await scene.close?.();
    }
  };
}
