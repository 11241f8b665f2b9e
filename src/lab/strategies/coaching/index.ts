import { toActor } from '../../../core/agent.js';
import type { Model } from '../../../core/model.js';
import type { Actor, Reflector } from '../../../core/roles.js';
import type { Trial } from '../../../core/trial.js';
import type { Carry } from '../../../core/trial-loop.js';
import { type RetryOptions, repeating, type Solver } from '../repeating.js';
import { carryPurpose, demonstrator } from './demonstration.js';
import { carryOrder, orderWriter } from './order.js';

/**
 * Practice with a stronger model, which sees no answer. Where the scene has tools, each step depends on the
 * last one's result, so the coach takes over after the agent's failure. Elsewhere it gives the agent an order.
 */
export function coached(options: RetryOptions, coach: Model): Solver {
  const agent = toActor(options.actor);
  const writeOrder = orderWriter(coach);
  const takesOver = ([first]: readonly Trial[]): boolean =>
    Boolean(options.environment && first?.trajectory.tools?.length);
  const reflector: Reflector = async (trials, context) =>
    takesOver(trials) ? undefined : writeOrder(trials, context);

  return (task, context) => {
    let next = agent;
    const actor: Actor = (asked, at) => next(asked, at);
    const carry: Carry = (trials, at) => {
      if (!trials[0] || !takesOver(trials)) return carryOrder(trials, at);
      next = demonstrator(coach, trials[0].trajectory);
      return carryPurpose(trials, at);
    };
    return repeating({ ...options, actor }, { carry, reflector })(task, context);
  };
}
