import { isObject, type JsonObject } from '../../core/json.js';
import type { Path } from '../../platform/parsing/json-insert.js';
import { isList } from '../../traces/values.js';

export interface UserMessage {
  text: string;
  /** Of its first piece of text. Advice joins that piece, so a message is the same as a string and as parts. */
  path: Path;
}

export const messagesKey = (request: JsonObject): string =>
  ['messages', 'input', 'prompt'].find((name) => request[name] != null) ?? '';

/** The user's messages that hold text, in a request of any provider or framework. Tool results are none. */
export function userMessages(request: JsonObject): UserMessage[] {
  const key = messagesKey(request);
  const list = request[key];
  if (typeof list === 'string') return [{ text: list, path: [key] }];
  return (isList(list) ? list : []).flatMap((message, at): UserMessage[] => {
    if (!isObject(message) || message.role !== 'user') return [];
    const { content } = message;
    if (typeof content === 'string') return [{ text: content, path: [key, at, 'content'] }];
    const pieces = (isList(content) ? content : []).flatMap((part, place) =>
      isObject(part) && typeof part.text === 'string' ? { text: part.text, place } : [],
    );
    const text = pieces.map((piece) => piece.text).join('\n');
    return pieces[0] ? [{ text, path: [key, at, 'content', pieces[0].place, 'text'] }] : [];
  });
}
