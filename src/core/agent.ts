import { rethrowUnlessAgentsFault } from './blame.js';
import { messageOf, UsageError } from './errors.js';
import type { Message } from './message.js';
import type { Actor, Attempt, Context } from './roles.js';
import { numbered, type Task } from './trial.js';

/** The output alone, or with the steps that led to it. An agent that only acts on the world may return nothing. */
export type AgentResult = string | undefined | (Omit<Attempt, 'steps'> & { steps?: readonly Message[] });

/** The user's own function. Every actor is one too. */
export type Agent = (task: Task, context: Context) => AgentResult | Promise<AgentResult> | Promise<void>;

/** A throw becomes a failed attempt, unless it is an outage, a stop or a fault of ours. */
export function toActor(agent: Agent): Actor {
  return async (task, context) => {
    let result: unknown;
    try {
      result = await agent(task, context);
    } catch (error) {
      rethrowUnlessAgentsFault(error, context.signal);
      result = { output: `The agent threw: ${messageOf(error)}`, ending: 'crashed' };
    }
    context.signal.throwIfAborted(); // an agent that was stopped may have returned half an answer
    return toAttempt(task, result);
  };
}

export function toAttempt(task: Task, result: unknown): Attempt {
  const given: Exclude<AgentResult, string | undefined> =
    result instanceof Object ? Object(result) : { output: String(result ?? '') };
  if (typeof given.output !== 'string' || !areMessages(given.steps ?? [])) {
    throw new UsageError(
      'An agent must return its output as a string, or as { output, steps } with each step a { role, text }.',
    );
  }
  const steps = given.steps ?? [
    { role: 'user', text: task.input },
    { role: 'assistant', text: given.output },
  ];
  return { ending: 'finished', ...given, steps: numbered(steps) };
}

const areMessages = (steps: unknown): boolean => Array.isArray(steps) && steps.every(isMessage);

function isMessage(step: Message | undefined): boolean {
  return typeof step?.text === 'string' && ['system', 'user', 'assistant', 'tool'].includes(step.role);
}
