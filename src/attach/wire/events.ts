import type { JsonObject } from '../../core/json.js';
import { EventReader } from '../../platform/parsing/server-sent-events.js';
import { objectsOf } from '../../traces/values.js';

/** The readable events of a streamed response. Any other text has none. */
export function eventsIn(text: string): JsonObject[] {
  const reader = new EventReader();
  const read = [...reader.feed(text.trimStart()), ...reader.end()];
  return objectsOf(read.map((one) => ('value' in one ? one.value : null)));
}
