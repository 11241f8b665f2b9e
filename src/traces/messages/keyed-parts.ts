import { isObject, type JsonObject } from '../../core/json.js';
import { field, nameOf, objectOf, textOf } from '../values.js';

/** Gemini and Bedrock name a part by its one key. Gives such a part as the others would type it, and any other as it is. */
export function typedPart(part: JsonObject): JsonObject {
  const call = field(part, 'functionCall') ?? part.toolUse;
  if (isObject(call)) return { ...call, type: 'tool_call' };
  const answer = field(part, 'functionResponse');
  if (isObject(answer))
    return { ...answer, type: 'tool_result', is_error: Boolean(objectOf(answer.response).error) };
  if (isObject(part.toolResult)) return { ...part.toolResult, type: 'tool_result' };
  if (part.type !== undefined) return part;
  if (isObject(part.reasoningContent))
    return { type: 'reasoning', text: objectOf(part.reasoningContent.reasoningText).text };
  return hostedPart(part) ?? part;
}

/** The tools that Gemini runs itself. */
function hostedPart(part: JsonObject): JsonObject | undefined {
  const written = field(part, 'executableCode');
  if (isObject(written))
    return { type: 'tool_call', id: written.id, name: 'code_execution', args: { code: written.code } };
  const ran = field(part, 'codeExecutionResult');
  if (isObject(ran)) {
    const is_error = /FAILED|DEADLINE/.test(textOf(ran.outcome));
    return { type: 'tool_result', id: ran.id, name: 'code_execution', output: ran.output, is_error };
  }
  const call = field(part, 'toolCall');
  const used = objectOf(call ?? field(part, 'toolResponse'));
  const name = nameOf(field(used, 'toolType'));
  return name ? { ...used, name, type: call ? 'tool_call' : 'tool_result' } : undefined;
}
