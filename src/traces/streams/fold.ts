import { isObject, type JsonObject } from '../../core/json.js';
import { EventReader } from '../../platform/parsing/server-sent-events.js';
import { type Field, listOf } from '../values.js';
import { anthropicStream } from './anthropic.js';
import { chatStream } from './chat.js';
import { geminiStream } from './gemini.js';
import { responsesStream } from './responses.js';
import type { Stream } from './stream.js';
import { uiStream } from './ui.js';

export const streams: readonly Stream[] = [
  chatStream,
  anthropicStream,
  responsesStream,
  uiStream,
  geminiStream,
];

export const lostEvent =
  'An event of the streamed reply is missing or unreadable, so what it said is not known and it was not stored. Fix the event, or record the stream again.';

interface Received {
  events: readonly JsonObject[];
  /** For each event that could not be read, how many came before it. */
  gaps: readonly number[];
  isDone?: boolean;
}

/** The whole response, from a list of events or from server-sent events as text. Anything else is left as it is. */
export function foldStream(value: Field): Field {
  const isSent = typeof value === 'string' && /^\s*(?:data|event|id|retry|):/.test(value);
  const received = isSent ? sentIn(value) : receivedIn(listOf(value));
  const stream = streams.find(({ matches }) => received.events.slice(0, 3).some(matches));
  return stream ? folded(stream, received) : value;
}

/**
 * A reply that lacks an event gives what it has, with the status `in_progress` and `hasLostEvent`, so that
 * a guard still sees the calls that did come. A gap after the last event only leaves the reply without its end.
 */
export function folded(stream: Stream, { events, gaps, isDone }: Received): JsonObject {
  const isCut = gaps.includes(events.length);
  const response = stream.fold(events, isCut ? false : isDone);
  const isWithin = (gap: number): boolean =>
    gap === 0 ? !stream.starts?.(events[0] ?? {}) : gap < events.length || isDone === true;
  const hasLostEvent = gaps.some(isWithin) || !events.every(stream.isReadable) || stream.lacksEvent?.(events);
  return hasLostEvent ? { ...response, status: 'in_progress', hasLostEvent } : response;
}

function sentIn(text: string): Received {
  const reader = new EventReader();
  const read = [...reader.feed(text.trimStart()), ...reader.end()];
  return { ...receivedIn(read.map((one) => ('value' in one ? one.value : null))), isDone: reader.isDone };
}

function receivedIn(items: readonly Field[]): Received {
  const events: JsonObject[] = [];
  const gaps: number[] = [];
  for (const item of items) {
    if (isObject(item)) events.push(item);
    else if (item !== '[DONE]') gaps.push(events.length);
  }
  return { events, gaps };
}
