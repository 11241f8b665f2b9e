import { isObject, type Json } from '../../core/json.js';
import { type Field, objectOf, textOf } from '../values.js';
import type { Stream } from './stream.js';

const deltaFields = new Map<Field, string>([
  ['text_delta', 'text'],
  ['thinking_delta', 'thinking'],
  ['input_json_delta', 'partial_json'],
]);

export const anthropicStream: Stream = {
  name: 'anthropic-stream',
  matches: ({ type }) => /^(?:message|content_block)_(?:start|delta|stop)$/.test(textOf(type)),
  opens: ({ type }) => type === 'message_start',
  starts: ({ type }) => type === 'message_start',

  isReadable({ type, delta, content_block: block }) {
    if (type === 'content_block_start') return isObject(block);
    if (type !== 'content_block_delta') return true;
    const key = deltaFields.get(objectOf(delta).type);
    return isObject(delta) && (key === undefined || typeof delta[key] === 'string');
  },

  lacksEvent(events) {
    const started = new Set(
      events.flatMap(({ type, index }) => (type === 'content_block_start' ? [index] : [])),
    );
    return events.some(({ type, index }) => /^content_block_/.test(textOf(type)) && !started.has(index));
  },

  fold(events) {
    const blocks = new Map<Field, Record<string, Json | undefined>>();
    const message: Record<string, Json | undefined> = {};
    for (const event of events) {
      const delta = objectOf(event.delta);
      const block = blocks.get(event.index);
      if (event.type === 'message_start') Object.assign(message, event.message);
      if (event.type === 'content_block_start') blocks.set(event.index, { ...objectOf(event.content_block) });
      if (event.type === 'error') message.error = event.error;
      if (event.type === 'message_delta') {
        const counted = Object.entries(objectOf(event.usage)).filter(([, count]) => count !== null);
        message.usage = { ...objectOf(message.usage), ...Object.fromEntries(counted) };
        message.stop_reason = delta.stop_reason;
      }
      if (event.type !== 'content_block_delta' || !block) continue;
      if (delta.text) block.text = textOf(block.text) + textOf(delta.text);
      if (delta.thinking) block.thinking = textOf(block.thinking) + textOf(delta.thinking);
      if (delta.partial_json)
        block.input = (typeof block.input === 'string' ? block.input : '') + textOf(delta.partial_json);
    }
    const hasEnded = events.some(({ type }) => /^(?:message_(?:delta|stop)|error)$/.test(textOf(type)));
    const status = hasEnded ? undefined : 'in_progress';
    return { ...message, status, role: 'assistant', content: [...blocks.values()] };
  },
};
