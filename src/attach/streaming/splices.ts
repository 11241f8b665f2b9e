// The rest of a stream whose calls were stopped: it closes what the client has, and goes on with the next reply.
// Claude's thinking is signed for all that stood before it, which the client's history will not hold, so the next reply's is left out.
import type { Json, JsonObject } from '../../core/json.js';
import { listOf, objectOf, objectsOf } from '../../traces/values.js';
import { paragraphBreak, type Splice } from './gate.js';

type Events = Splice<JsonObject>;

const deltaOf = ({ choices }: JsonObject): JsonObject => objectOf(objectsOf(choices)[0]?.delta);
const wordsOf = (events: readonly JsonObject[]): string =>
  events.map((event) => deltaOf(event).content ?? '').join('');

export function splicedChat({ sent, held, next }: Events): JsonObject[] {
  const { id, object, created, model } =
    sent.findLast((event) => deltaOf(event).content) ?? sent.at(-1) ?? {};
  const content = wordsOf(held) + (wordsOf(sent) && wordsOf(next) && paragraphBreak);
  const choices = [{ index: 0, delta: { content }, finish_reason: null }];
  const joint = content ? [{ id, object, created, model, choices } as JsonObject] : [];
  const goingOn = (choice: JsonObject): JsonObject => {
    const { role: _role, thinking_blocks: _blocks, reasoning_details, ...delta } = objectOf(choice.delta);
    const unsigned = objectsOf(reasoning_details).filter(
      ({ format }) => !`${format}`.startsWith('anthropic'),
    );
    return { ...choice, delta: unsigned.length > 0 ? { ...delta, reasoning_details: unsigned } : delta };
  };
  return [
    ...joint,
    ...next.map((event) =>
      event.choices
        ? ({ ...event, id, choices: objectsOf(event.choices).map(goingOn) } as JsonObject)
        : event,
    ),
  ];
}

/** How many of the reply's numbered parts the client has begun to get, and the held events that finish those. */
function begun({ sent, held }: Events, key: string): { count: number; closing: JsonObject[] } {
  const count = sent.reduce((most, event) => Math.max(most, Number(event[key] ?? -1) + 1), 0);
  return { count, closing: held.filter((event) => Number(event[key]) < count) };
}

export function splicedMessages(events: Events): JsonObject[] {
  const { count, closing } = begun(events, 'index');
  const kept = events.next.flatMap(({ content_block: block, index }) =>
    block && !/thinking/.test(`${objectOf(block).type}`) ? [index] : [],
  );
  const isText = ({ delta }: JsonObject): boolean => objectOf(delta).type === 'text_delta';
  const firstWords = events.sent.some(isText) ? events.next.find(isText) : undefined;
  const rest = events.next.flatMap<JsonObject>((event) => {
    if (event.index === undefined) return event.type === 'message_start' ? [] : event;
    if (!kept.includes(event.index)) return [];
    const moved = { ...event, index: count + kept.indexOf(event.index) };
    if (event !== firstWords) return moved;
    return { ...moved, delta: { type: 'text_delta', text: paragraphBreak + objectOf(event.delta).text } };
  });
  return [...closing, ...rest];
}

export function splicedResponses(events: Events): JsonObject[] {
  const { count, closing } = begun(events, 'output_index');
  const items = [...events.sent, ...closing].flatMap(({ type, item }): Json[] =>
    type === 'response.output_item.done' && item ? [item] : [],
  );
  const rest = events.next.flatMap<JsonObject>((event) => {
    if (/^response\.(?:created|queued|in_progress)$/.test(`${event.type}`)) return [];
    if (event.output_index !== undefined)
      return { ...event, output_index: count + Number(event.output_index) };
    if (!event.response) return event;
    const response = objectOf(event.response);
    return { ...event, response: { ...response, output: [...items, ...listOf(response.output)] } };
  });
  const last = events.sent.at(-1)?.sequence_number;
  if (typeof last !== 'number') return [...closing, ...rest];
  return [...closing, ...rest].map((event, at) => ({ ...event, sequence_number: last + 1 + at }));
}
