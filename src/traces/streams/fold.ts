import { parseJson } from '../../system/json-text.js';
import { type Field, objectsOf } from '../values.js';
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

/** The whole response, from a list of events or from server-sent events as text. Anything else is left as it is. */
export function foldStream(value: Field): Field {
  const sent = typeof value === 'string' && /^\s*(?:data|event|id|retry|):/.test(value);
  const events = objectsOf(sent ? value.split(/[\r\n]+/).map(dataIn) : value);
  const stream = streams.find(({ matches }) => events.slice(0, 3).some(matches));
  return stream ? stream.fold(events, sent ? /^data: ?\[DONE\]/m.test(value) : undefined) : value;
}

function dataIn(line: string): Exclude<Field, undefined> {
  return (line.startsWith('data:') && parseJson(line.slice('data:'.length))) || null;
}
