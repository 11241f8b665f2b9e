import type { Json, JsonObject } from '../../core/json.js';
import { appendTo } from '../../core/lists.js';
import { type Field, listOf, objectOf, objectsOf, unwrapped } from '../../traces/values.js';
import { eventsIn } from '../wire/events.js';

/**
 * What the host may act on beside the reply that we record, each as a response of its own:
 * every choice but the first, and content with which a stream of the Messages API already opens.
 */
export function otherChoicesIn(response: unknown): Json[] {
  const value = unwrapped(response as Field);
  const whole = listOf(objectOf(value).choices);
  if (whole.length > 0) return whole.slice(1).map((choice) => ({ choices: [choice] }));

  const events = typeof value === 'string' ? eventsIn(value) : objectsOf(value);
  const streams = new Map<Json, JsonObject[]>();
  for (const { index, ...choice } of events.flatMap((event) => objectsOf(event.choices))) {
    const event = { choices: [{ delta: {}, ...choice }] };
    if (index) appendTo(streams, index, event);
  }
  const openings = events.flatMap(({ type, message }) =>
    type === 'message_start' ? [objectOf(message)] : [],
  );
  return [...streams.values(), ...openings.filter(({ content }) => listOf(content).length > 0)];
}
