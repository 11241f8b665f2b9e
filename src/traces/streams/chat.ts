import { isObject, type JsonObject } from '../../core/json.js';
import { type Field, isList, nameOf, objectOf, objectsOf, textOf } from '../values.js';
import type { Stream } from './stream.js';

interface Call {
  id?: string;
  name?: string;
  arguments: string;
}

/** OpenAI chat completion chunks. Only the first choice is read. */
export const chatStream: Stream = {
  name: 'openai-stream',
  matches: ({ object, choices }) =>
    isList(choices) &&
    (choices.length === 0 ? object !== 'chat.completion' : 'delta' in objectOf(choices[0])),
  opens: (event, previous) => Boolean(event.id && previous.id) && event.id !== previous.id,
  isReadable: ({ choices }) => choices == null || (isList(choices) && choices.every(isChoice)),

  fold(events, isDone) {
    const choices = events.flatMap((event) => objectsOf(event.choices)).filter(({ index }) => !index);
    const deltas = choices.map((choice) => objectOf(choice.delta));
    const all = (read: (delta: JsonObject) => Field): string =>
      deltas.map((delta) => textOf(read(delta))).join('');
    const message = {
      role: 'assistant',
      content: all((delta) => delta.content || delta.refusal || objectOf(delta.audio).transcript),
      reasoning: all((delta) => delta.reasoning_content ?? delta.reasoning),
      tool_calls: callsIn(deltas).map((call) => ({ ...call })),
    };
    const reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    const error = events.find((event) => event.error)?.error;
    // Some servers give no reason, and end a whole stream with `[DONE]` alone.
    const isCut = isDone === false && !reason && !error;
    return {
      id: events.find(({ id }) => id)?.id,
      model: events.find(({ model }) => model)?.model,
      usage: [...choices, ...events].findLast(({ usage }) => usage)?.usage,
      error,
      status: isCut ? 'in_progress' : undefined,
      choices: [{ message, finish_reason: reason }],
    };
  },
};

function isChoice(choice: Field): boolean {
  if (!isObject(choice)) return false;
  const delta = choice.delta ?? {};
  const calls = objectOf(delta).tool_calls ?? [];
  return isObject(delta) && isList(calls) && calls.every(isObject);
}

/** Some servers give every call the same index, so a new id also opens a call. */
function callsIn(deltas: readonly JsonObject[]): Call[] {
  const calls: Call[] = [];
  const open = new Map<Field, Call>();
  const pieces = deltas.flatMap((delta) =>
    delta.function_call ? [{ function: delta.function_call }] : objectsOf(delta.tool_calls),
  );
  for (const piece of pieces as JsonObject[]) {
    const id = nameOf(piece.id);
    let call = open.get(piece.index);
    if (!call || (id && call.id && id !== call.id)) {
      call = { arguments: '' };
      calls.push(call);
      open.set(piece.index, call);
    }
    call.id ??= id;
    call.name ??= nameOf(objectOf(piece.function).name);
    call.arguments += textOf(objectOf(piece.function).arguments);
  }
  return calls;
}
