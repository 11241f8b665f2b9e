import type { JsonObject } from '../core/json.js';
import { noUsage, type ToolCall } from '../core/message.js';
import type { Reply } from '../core/model.js';
import { objectOf, textOf } from '../traces/values.js';

/** A reply as one provider sends it: whole, and as server-sent events. */
type Form = (
  reply: Reply,
  about: { id: string; model: string; request: JsonObject },
) => { whole: object; events: string[] };

const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, rest: object = {}): string => `event: ${type}\n${data({ type, ...rest })}`;
const written = (call: ToolCall) => ({ name: call.name, arguments: textOf(call.arguments) });
const seconds = (): number => Math.floor(Date.now() / 1000);

const chat: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model, request }) => {
  const head = { id: `chatcmpl-${id}`, created: seconds(), model };
  const tool_calls = calls.map((call, index) => ({
    index,
    id: call.id,
    type: 'function',
    function: written(call),
  }));
  const message = {
    role: 'assistant',
    content: calls.length > 0 ? text || null : text,
    ...(calls.length > 0 && { tool_calls }),
  };
  const textFinish = finish === 'length' ? 'length' : 'stop';
  const finish_reason = calls.length > 0 ? 'tool_calls' : textFinish;
  const usage = {
    prompt_tokens: used.inputTokens,
    completion_tokens: used.outputTokens,
    total_tokens: used.inputTokens + used.outputTokens,
  };
  const chunk = (rest: object): string => data({ ...head, object: 'chat.completion.chunk', ...rest });
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      chunk({ choices: [{ index: 0, delta: message, finish_reason: null }] }),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      objectOf(request.stream_options).include_usage ? chunk({ choices: [], usage }) : '',
      'data: [DONE]\n\n',
    ],
  };
};

const responses: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model }) => {
  const part = { type: 'output_text', text, annotations: [] };
  const message = {
    type: 'message',
    id: `msg_${id}`,
    role: 'assistant',
    status: 'completed',
    content: [part],
  };
  const made = calls.map((call, at) => ({
    type: 'function_call',
    id: `fc_${id}${at}`,
    call_id: call.id,
    status: 'completed',
    ...written(call),
  }));
  const output = [...(text || made.length === 0 ? [message] : []), ...made];
  const status = finish === 'length' ? 'incomplete' : 'completed';
  const head = { id: `resp_${id}`, object: 'response', created_at: seconds(), model };
  const whole = {
    ...head,
    status,
    incomplete_details: finish === 'length' ? { reason: 'max_output_tokens' } : null,
    output,
    usage: {
      input_tokens: used.inputTokens,
      output_tokens: used.outputTokens,
      total_tokens: used.inputTokens + used.outputTokens,
    },
  };
  const items = output.flatMap((item, at) => itemEvents(item, at, part));
  const all: NamedEvent[] = [
    ['created', { response: { ...head, status: 'in_progress', output: [] } }],
    ...items,
    [status, { response: whole }],
  ];
  return {
    whole,
    events: all.map(([type, rest], sequence_number) =>
      event(`response.${type}`, { sequence_number, ...rest }),
    ),
  };
};

type NamedEvent = [type: string, fields: object];

/** The events that stream one item of a response: a call, or the message that holds `part`. */
function itemEvents(
  item: { id: string; arguments?: string },
  output_index: number,
  part: { text: string },
): NamedEvent[] {
  const place = { output_index, item_id: item.id };
  const done: NamedEvent = ['output_item.done', { output_index, item }];
  if ('arguments' in item)
    return [
      ['output_item.added', { output_index, item: { ...item, arguments: '' } }],
      ['function_call_arguments.delta', { ...place, delta: item.arguments }],
      ['function_call_arguments.done', { ...place, arguments: item.arguments }],
      done,
    ];
  const inPart = { ...place, content_index: 0 };
  return [
    ['output_item.added', { output_index, item: { ...item, content: [] } }],
    ['content_part.added', { ...inPart, part: { ...part, text: '' } }],
    ['output_text.delta', { ...inPart, delta: part.text }],
    ['output_text.done', { ...inPart, text: part.text }],
    ['content_part.done', { ...inPart, part }],
    done,
  ];
}

const messages: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model }) => {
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

/** By the route under `/v1`. */
export const replyForms = new Map([
  ['/chat/completions', chat],
  ['/responses', responses],
  ['/messages', messages],
]);
