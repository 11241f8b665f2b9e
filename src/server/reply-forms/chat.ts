import { noUsage } from '../../core/message.js';
import { objectOf } from '../../traces/values.js';
import { data, type Form, seconds, written } from './form.js';

export const chat: Form = ({ text, calls, finish, usage: used = noUsage }, { id, model, request }) => {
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
