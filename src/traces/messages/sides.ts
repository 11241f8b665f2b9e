import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { type Field, isList, objectOf, textOf, unwrapped } from '../values.js';
import { promptIn, replyIn } from './exchange.js';
import { isMessage } from './steps.js';

export interface Sides {
  request?: Field;
  response?: Field;
}

const listNames = [
  'messages',
  'contents',
  'conversation',
  'conversations',
  'history',
  'chat_history',
  'trajectory',
  'traj',
  'transcript',
  'turns',
  'items',
  'chat',
  'dialog',
  'dialogue',
  'log',
  'steps',
];

/** Where a logged record keeps what was asked and what was answered. Undefined where it holds neither. */
export function sidesOf(record: JsonObject): Sides | undefined {
  const answer =
    record.response ??
    record.completion ??
    record.chosen ??
    record.preferred_output ??
    record.outputs ??
    record.output;
  for (const name of listNames) {
    const messages = record[name] && unwrapped(record[name]);
    if (!isList(messages) || !messages.some(isMessage)) continue;
    const isReply = isList(record.choices ?? record.candidates);
    const separateAnswer = isAnswered(messages) ? undefined : answer;
    const response = isReply ? record : separateAnswer;
    return {
      request: name === 'messages' ? record : { ...record, messages },
      response: bodyOf(response ?? undefined),
    };
  }
  const asked = record.input ?? record.prompt ?? record.contents;
  if (isResponse(record) || isList(record.candidates))
    return { request: record.request ?? (asked == null ? undefined : record), response: record };
  const request = bodyOf(record.request ?? record.body ?? record.kwargs ?? record.inputs);
  if (promptIn(request)?.length) return { request, response: bodyOf(answer) };
  const isRequest = 'model' in record || answer != null || promptIn(asked)?.some(isMessage);
  if (asked != null && isRequest)
    return {
      request: isObject(unwrapped(asked)) && !record.contents ? asked : record,
      response: bodyOf(answer),
    };
  return isObject(answer) && replyIn(bodyOf(answer))?.length ? { response: bodyOf(answer) } : undefined;
}

/** An `output` beside a list that ends with the agent's reply only repeats that reply. */
function isAnswered(messages: readonly Json[]): boolean {
  return /^(?:assistant|ai|model)$/.test(
    textOf(objectOf(messages.at(-1)).role ?? objectOf(messages.at(-1)).type),
  );
}

function bodyOf(value: Field): Field {
  return objectOf(value).body !== undefined && !('messages' in objectOf(value))
    ? objectOf(value).body
    : value;
}

export function isResponse(record: JsonObject): boolean {
  const { choices, object, stop_reason, message, done } = record;
  const chosen =
    isList(choices) &&
    choices.some((choice) => isObject(choice) && ('message' in choice || 'finish_reason' in choice));
  return (
    chosen ||
    object === 'response' ||
    (stop_reason !== undefined && 'usage' in record) ||
    (done === true && isMessage(message))
  );
}
