import type { JsonObject } from '../../core/json.js';

/** One provider's way of sending a reply in pieces. */
export interface Stream {
  name: string;
  matches(event: JsonObject): boolean;
  /** True for the first event of another reply. */
  opens(event: JsonObject, previous: JsonObject): boolean;
  /** True for an event that can only be a reply's first, so that nothing lost before it was part of the reply. */
  starts?(event: JsonObject): boolean;
  /** False for an event of this stream whose content is not where, or what, it should be. */
  isReadable(event: JsonObject): boolean;
  /** True where the events themselves show that one is missing. */
  lacksEvent?(events: readonly JsonObject[]): boolean;
  /**
   * The response as it would have been without streaming. A stream that was cut off gives what it has,
   * with the status `in_progress` where its events can show that. `isDone` says whether `[DONE]` came,
   * and is absent for events that were already parsed, since parsers leave that line out.
   */
  fold(events: readonly JsonObject[], isDone?: boolean): JsonObject;
}
