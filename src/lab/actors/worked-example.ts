import type { Message } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import { requestTokens } from '../../platform/models/fit.js';

/**
 * Puts an example after the system prompt, as turns of the user and the assistant. A small model follows
 * turns where it ignores a description. They are no part of the trajectory, so nothing learns from them.
 */
export function withExample(model: Model, turns: readonly string[]): Model {
  const example = turns.map((text, at): Message => ({ role: at % 2 === 0 ? 'user' : 'assistant', text }));
  return {
    ...model,
    contextSize: model.contextSize - requestTokens({ messages: example }),
    generate({ messages, ...request }, scope) {
      const start = messages.findIndex(({ role }) => role !== 'system');
      return model.generate({ ...request, messages: messages.toSpliced(start, 0, ...example) }, scope);
    },
  };
}
