import { fingerprint } from '../../core/json.js';
import type { Message } from '../../core/message.js';
import type { Context, Examples } from '../../core/roles.js';
import { requestTokens } from '../../platform/models/fit.js';

const closing: Message = { role: 'assistant', text: 'Done.' };

/**
 * Takes the examples out of the advice, since a small model follows them far better as earlier turns. One that
 * calls a tool which the scene lacks is dropped, as a provider may refuse it. If all do, or they are too long, they stay advice.
 */
export function examplesAsTurns(
  { advice, examples, scene }: Context,
  mostTokens: number,
): { advice: string; turns: readonly Message[] } {
  if (!examples || !advice.includes(examples.text)) return { advice, turns: [] };
  const tools = new Set(scene.tools.map(({ name }) => name));
  const isPlayable = ({ calls = [] }: Message): boolean => calls.every(({ name }) => tools.has(name));
  const turns = turnsOf(examples.conversations.filter((messages) => messages.every(isPlayable)));
  if (turns.length === 0 || requestTokens({ messages: turns }) > mostTokens) return { advice, turns: [] };
  return { advice: advice.replace(examples.text, '').trim(), turns };
}

/** The examples as one exchange that a provider accepts: each ends on a reply, and no two calls share an id. */
function turnsOf(examples: Examples['conversations']): Message[] {
  const turns = examples.flatMap((example) => {
    const ended = example.slice(0, example.findLastIndex(({ role }) => role !== 'user') + 1);
    return ended.at(-1)?.role === 'tool' ? [...ended, closing] : ended;
  });
  const idAt = (at: number): string => fingerprint(['example', at], 9);
  return turns.map((turn, at) => ({
    ...turn,
    ...(turn.calls && { calls: turn.calls.map((call) => ({ ...call, id: idAt(at) })) }),
    ...(turn.result && { result: { ...turn.result, callId: idAt(at - 1) } }),
  }));
}

/** They stand between the instructions and the task. */
export function withTurns(messages: readonly Message[], turns: readonly Message[]): Message[] {
  return messages.toSpliced(Number(messages[0]?.role === 'system'), 0, ...turns);
}
