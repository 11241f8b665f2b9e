import type { Json, JsonObject } from '../../core/json.js';
import { writtenCallId } from '../count.js';
import { nameOf, objectOf, textOf, unwrapped } from '../values.js';

const resultMark = 'API output: ';

/** The `act` and `react` agents list their tools in the prompt, as one line of JSON. Undefined for any other agent. */
export function listedTools(messages: readonly Json[]): string | undefined {
  return /\n#Available tools\n(\[.*)/.exec(textOf(objectOf(messages[0]).content))?.[1];
}

/** Those agents write each action as text, and get its result as a user's message. Each message keeps its place. */
export function withCalls(messages: readonly Json[]): Json[] {
  const read: Json[] = [];
  for (const given of messages) {
    const message = objectOf(given);
    const text = textOf(message.content);
    if (message.role === 'assistant')
      read.push({ ...message, ...actionIn(text, writtenCallId(read.length)) });
    else if (objectOf(read.at(-1)).tool_calls && text.startsWith(resultMark))
      read.push({
        ...message,
        role: 'tool',
        tool_call_id: writtenCallId(read.length - 1),
        content: text.slice(resultMark.length),
      });
    else read.push(given);
  }
  return read;
}

/** An action that does not parse stays as it was written, since that may be the mistake. */
function actionIn(text: string, id: string): JsonObject {
  const pieces = text.split('Action:');
  const action = objectOf(unwrapped(pieces.pop()?.trim()));
  if (nameOf(action.name) === undefined) return {};
  const reasoning = pieces
    .join('Action:')
    .replace(/^\s*Thought:/, '')
    .trim();
  const said =
    action.name === 'respond'
      ? { content: textOf(objectOf(action.arguments).content) }
      : { content: '', tool_calls: [{ id, function: action }] };
  return reasoning ? { ...said, reasoning } : said;
}
