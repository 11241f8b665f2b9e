import { UsageError } from '../../../core/errors.js';
import type { Message } from '../../../core/message.js';
import type { Reply } from '../../../core/model.js';
import type { Actor, Attempt, Context, Overseer, Strategy } from '../../../core/roles.js';
import type { Scene, Tool } from '../../../core/scene.js';
import type { Scope } from '../../../core/scope.js';
import type { Task } from '../../../core/trial.js';

/** Where an attempt stands after some replies: it has ended, or its actor waits for the next. */
export type Position =
  { attempt: Attempt } | { messages: readonly Message[]; ask(scope: Scope): Promise<Reply> };

const halt: Reply = { text: '', calls: [], finish: 'length' };

/** Restores a position by having the actor make the same replies again in a fresh scene. No model is called. */
export async function replay(
  actor: Actor,
  task: Task,
  replies: readonly Reply[],
  context: Context,
): Promise<Position> {
  let waiting: Position | undefined;
  let count = 0;
  const oversee: Overseer = async (messages, ask) => {
    const reply = replies[count];
    count++;
    const said = [...messages];
    if (!reply) waiting ??= { messages: said, ask: (scope) => ask(said, scope) };
    return reply ?? halt;
  };
  const quiet: Context['emit'] = (event) => (event.type === 'step_taken' ? undefined : context.emit(event));
  const attempt = await actor(task, { ...context, oversee, emit: quiet });
  if (count === 0)
    throw new UsageError('A tree search steers each reply, so it needs one of our actors, such as react.');
  return waiting ?? { attempt };
}

/** A tool whose effect a fresh scene does not undo. */
export const lastingTool = ({ tools }: Scene): Tool | undefined =>
  tools.find(({ effect }) => effect !== 'read' && effect !== 'write');

/** Refuses a scene that a replay cannot restore. */
export const restorable: Strategy = (actor) => (task, context) => {
  const lasting = lastingTool(context.scene);
  if (!lasting && !context.scene.user) return actor(task, context);
  const why = lasting
    ? `the tool ${lasting.name} has side effects`
    : 'this task has a user, who cannot be rewound';
  throw new UsageError(`A tree search tries many actions and replays them, but ${why}. Use reflexion.`);
};
