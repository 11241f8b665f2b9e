// What guards and checks share around our own actors.
import { advised } from '../../core/advice.js';
import type { Intervention } from '../../core/intervention.js';
import type { Exposure, Lesson } from '../../core/lesson.js';
import { addUsage, type Message, noUsage } from '../../core/message.js';
import type { Reply } from '../../core/model.js';
import { type Scope, within } from '../../core/scope.js';
import { CallDeclined } from './guards.js';

export const shownExposure = ({ id, version }: Lesson): Exposure => ({
  lesson: id,
  version,
  shown: true,
  probability: 1,
});

const declined: Reply = { text: 'I cannot do that, since it was not approved.', calls: [], finish: 'stop' };

/** Gives the first reply that is not held back, with the usage of all. `label` names the scopes of the later ones. */
export async function askUntilPassed(
  ask: (scope: Scope) => Promise<Reply>,
  holds: (reply: Reply) => Promise<boolean>,
  scope: Scope,
  label: string,
): Promise<Reply> {
  let usage = noUsage;
  for (let look = 0; ; look++) {
    const reply = await ask(look ? within(scope, `${label}:${look}`) : scope);
    usage = addUsage(usage, reply.usage);
    try {
      if (!(await holds(reply))) return { ...reply, usage };
    } catch (error) {
      if (error instanceof CallDeclined) return { ...declined, usage };
      throw error;
    }
  }
}

/**
 * As in an attached agent's request: in front of the user's message, or else in a message of its own.
 * The interventions count the actor's `own` messages, to which another overseer may have added.
 */
export function withNotes(
  messages: readonly Message[],
  interventions: readonly Intervention[],
  own = messages,
): Message[] {
  const steps = new Map(own.slice(0, -1).map((message, at) => [message, at + 1]));
  return messages.flatMap((message, at): Message[] => {
    const next = at === messages.length - 1 ? own.length : steps.get(message);
    const notes = interventions.flatMap(({ step, note }) => (step === next && note ? note : [])).join('\n');
    if (!notes) return [message];
    return message.role === 'user'
      ? [{ ...message, text: advised(message.text, notes) }]
      : [message, { role: 'user', text: advised('', notes).trim() }];
  });
}
