import type { Model } from '../../../core/model.js';
import type { Actor } from '../../../core/roles.js';
import type { Trajectory } from '../../../core/trial.js';
import type { Carry } from '../../../core/trial-loop.js';
import { promptOf } from '../../../learn/model/whole-run.js';
import { react } from '../../actors/react.js';
import { carryAll, carryLastAttempt } from '../carry.js';

const purpose = `A much weaker agent failed this task. It will be shown your calls as an example for similar tasks, and will copy their pattern.
So take the plainest way that would work for any such task. Look up each value that you are not given, the simple look-ups first. End with as short a reply as the task allows.`;

/** The coach in the agent's place, with the prompt of the agent's run. */
export function demonstrator(model: Model, agentsRun: Trajectory): Actor {
  return (task, context) => {
    const instructions = promptOf(agentsRun).replace(context.scene.instructions ?? '', '');
    return react({ model, instructions: instructions.trim() })(task, context);
  };
}

/** The agent's attempt is left out. It would hold results that the coach could use without looking them up. */
export const carryPurpose: Carry = carryAll(
  () => ({ advice: purpose }),
  (trials, context) => carryLastAttempt(trials.slice(1), context),
);
