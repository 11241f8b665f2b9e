import type { JsonObject } from '../../core/json.js';
import type { ToolCall } from '../../core/message.js';
import type { Reply } from '../../core/model.js';
import { textOf } from '../../traces/values.js';

/** A reply as one provider sends it: whole, and as server-sent events. */
export type Form = (
  reply: Reply,
  about: { id: string; model: string; request: JsonObject },
) => { whole: object; events: string[] };

export const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
export const event = (type: string, rest: object = {}): string =>
  `event: ${type}\n${data({ type, ...rest })}`;
export const written = (call: ToolCall) => ({ name: call.name, arguments: textOf(call.arguments) });
export const seconds = (): number => Math.floor(Date.now() / 1000);
