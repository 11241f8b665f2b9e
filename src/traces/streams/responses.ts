import type { Json, JsonObject } from '../../core/json.js';
import { type Field, listOf, numberOf, objectOf, textOf } from '../values.js';
import type { Stream } from './stream.js';

/** Events of OpenAI's Responses API. The last one usually holds the whole response. */
export const responsesStream: Stream = {
  name: 'responses-stream',
  matches: ({ type }) => textOf(type).startsWith('response.'),
  opens: ({ type }) => type === 'response.created',
  starts: ({ type }) => type === 'response.created',
  isReadable: ({ type, delta }) => !Object.hasOwn(growing, textOf(type)) || typeof delta === 'string',

  /** Where the last event holds the whole output, nothing is built from the others. */
  lacksEvent(events) {
    if (listOf(objectOf(events.findLast((event) => event.response)?.response).output).length > 0)
      return false;
    const numbers = events.flatMap(({ sequence_number: number }) => numberOf(number) ?? []);
    const added = new Set(events.flatMap(({ item, output_index: place }) => (item ? [place] : [])));
    return (
      numbers.some((number, at) => number > (numbers[at - 1] ?? number) + 1) ||
      events.some(
        ({ type, output_index: place }) => Object.hasOwn(growing, textOf(type)) && !added.has(place),
      )
    );
  },

  fold(events) {
    const error = events.find(({ type }) => type === 'error');
    const response: JsonObject = {
      ...objectOf(events.findLast((event) => event.response)?.response),
      ...(error && { status: 'failed', error }),
    };
    if (listOf(response.output).length > 0) return response;
    const items = new Map<Field, Record<string, Json | undefined>>();
    for (const { type, item, output_index: place, delta } of events) {
      if (item) items.set(place, { ...objectOf(item) });
      const open = items.get(place);
      const key = growing[textOf(type)];
      if (open && typeof key === 'string')
        open[key] = (typeof open[key] === 'string' ? open[key] : '') + textOf(delta);
    }
    return { ...response, output: [...items.values()] };
  },
};

/** The field of its item that each kind of delta adds to. */
const growing: Record<string, string> = {
  'response.output_text.delta': 'content',
  'response.function_call_arguments.delta': 'arguments',
  'response.custom_tool_call_input.delta': 'input',
  'response.reasoning_summary_text.delta': 'summary',
};
