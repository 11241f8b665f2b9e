import { noUsage } from '../../core/message.js';
import { event, type Form, seconds, written } from './form.js';

export const responses: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model }) => {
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
