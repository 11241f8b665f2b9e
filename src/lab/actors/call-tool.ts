import { rethrowUnlessAgentsFault } from '../../core/blame.js';
import { messageOf } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { Message, ToolCall } from '../../core/message.js';
import type { Tool } from '../../core/scene.js';
import type { Scope } from '../../core/scope.js';

/** A call that is malformed or rejected gives an error for the agent to read. Only an outage throws. */
export async function callTool(tools: readonly Tool[], call: ToolCall, scope: Scope): Promise<Message> {
  const result = { callId: call.id, name: call.name };
  const rejection = (reason: string): Message => ({
    role: 'tool',
    text: `Error: ${reason}`,
    result: { ...result, error: true },
  });

  const tool = tools.find(({ name }) => name === call.name);
  if (!tool)
    return rejection(`There is no tool "${call.name}". Tools: ${tools.map(({ name }) => name).join(', ')}.`);
  if (!isObject(call.arguments)) return rejection('The arguments must be a JSON object.');
  scope.signal.throwIfAborted();
  try {
    const value = (await tool.run(call.arguments, scope)) ?? 'Done.';
    return { role: 'tool', text: typeof value === 'string' ? value : JSON.stringify(value), result };
  } catch (error) {
    rethrowUnlessAgentsFault(error, scope.signal);
    return rejection(messageOf(error));
  }
}
