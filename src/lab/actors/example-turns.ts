import type { Message } from '../../core/message.js';
import type { Context } from '../../core/roles.js';
import { requestTokens } from '../../platform/models/fit.js';

/**
 * Takes the examples out of the advice, since a small model follows them far better as earlier turns. They stay
 * in it where they are too long, or call a tool that the scene lacks, which a provider may refuse.
 */
export function examplesAsTurns(
  { advice, examples, scene }: Context,
  mostTokens: number,
): { advice: string; turns: readonly Message[] } {
  if (!examples || !advice.includes(examples.text)) return { advice, turns: [] };
  const { text, turns } = examples;
  const tools = new Set(scene.tools.map(({ name }) => name));
  const isPlayable = turns.every(({ calls = [] }) => calls.every(({ name }) => tools.has(name)));
  if (!isPlayable || requestTokens({ messages: turns }) > mostTokens) return { advice, turns: [] };
  return { advice: advice.replace(text, '').trim(), turns };
}

/** They stand between the instructions and the task. */
export function withTurns(messages: readonly Message[], turns: readonly Message[]): Message[] {
  return messages.toSpliced(Number(messages[0]?.role === 'system'), 0, ...turns);
}
