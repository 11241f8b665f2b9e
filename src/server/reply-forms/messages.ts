import { noUsage } from '../../core/message.js';
import { textOf } from '../../traces/values.js';
import { event, type Form } from './form.js';

export const messages: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model }) => {
  const content = [
    ...(text ? [{ type: 'text', text }] : []),
    ...calls.map((call) => ({ type: 'tool_use', id: call.id, name: call.name, input: call.arguments })),
  ];
  const textFinish = finish === 'length' ? 'max_tokens' : 'end_turn';
  const stop = {
    stop_reason: calls.length > 0 ? 'tool_use' : textFinish,
    stop_sequence: null,
  };
  const usage = { input_tokens: used.inputTokens, output_tokens: used.outputTokens };
  const whole = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content, ...stop, usage };
  const blocks = content.flatMap((block, index) => [
    event('content_block_start', {
      index,
      content_block: 'input' in block ? { ...block, input: {} } : { ...block, text: '' },
    }),
    event('content_block_delta', {
      index,
      delta:
        'input' in block
          ? { type: 'input_json_delta', partial_json: textOf(block.input) }
          : { type: 'text_delta', text },
    }),
    event('content_block_stop', { index }),
  ]);
  const opening = event('message_start', { message: { ...whole, content: [], stop_reason: null } });
  return {
    whole,
    events: [opening, ...blocks, event('message_delta', { delta: stop, usage }), event('message_stop')],
  };
};
