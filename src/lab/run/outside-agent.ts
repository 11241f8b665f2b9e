import { UsageError } from '../../core/errors.js';
import type { Actor } from '../../core/roles.js';
import { defaultSeed } from '../../platform/jobs/job-models.js';
import type { TaskSettings } from './settings.js';

/** The agent that `actor` names, where that is `command:LINE` or a URL. */
export async function outsideAgent(settings: TaskSettings): Promise<Actor | undefined> {
  const { actor = '', passEnv, seed = defaultSeed, timeoutMs = 600_000 } = settings;
  const line = /^command:(.*)$/is.exec(actor)?.[1]?.trim();
  if (line === undefined && !/^https?:\/\//i.test(actor)) return undefined;
  if (line === '') throw new UsageError("Give the command too, such as --actor 'command:python3 agent.py'.");

  const { outsideActor } = await import('../actors/outside/protocol.js');
  const exchange = line
    ? (await import('../actors/outside/command.js')).byCommand(line, { passEnv, timeoutMs })
    : (await import('../actors/outside/url.js')).byUrl(actor, {
        token: process.env.UNREPEAT_ACTOR_TOKEN,
        timeoutMs,
      });
  return outsideActor(exchange, seed);
}
