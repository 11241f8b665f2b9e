import { fingerprint, type Json, type JsonObject } from '../../../core/json.js';
import { mapStrings } from '../../../core/map-strings.js';
import type { Message } from '../../../core/message.js';
import type { ModelRequest } from '../../../core/model.js';
import { redactedJson } from '../../redaction/redact.js';
import { wellFormed, withNote } from '../fit.js';
import { closedSchema, objectSchema } from '../sdk/schema.js';

/** One line of OpenAI's batch input. */
export interface RequestLine {
  custom_id: string;
  method: 'POST';
  url: '/v1/chat/completions';
  body: JsonObject & { model: string };
}

/** Stands in the bodies where no provider's model was named. */
export const unnamedModel = 'unnamed';

/** These refuse a temperature, and a refused batch costs a whole round. */
const fixedTemperature = /^(?:o\d|gpt-[5-9]|unnamed$)/;

/**
 * Depends only on what the model is shown, so a request finds its reply from any store.
 * Secrets are left out of it, since a request that is built from replayed values has them redacted.
 */
function customIdOf({ messages, schema, tools = [] }: ModelRequest): string {
  const shown = { messages: messages.map(chatMessage), schema, tools: chatTools(tools) };
  return fingerprint(JSON.parse(redactedJson(shown)), 16);
}

/** `limit` is `maxTokens` with any room to think. */
export function requestLine(request: ModelRequest, model: string, limit: number): RequestLine {
  const { schema, tools = [] } = request;
  // Providers enforce a schema only where its root is an object.
  const enforced = schema?.type === 'object' ? closedSchema(schema) : undefined;
  const note = `Reply with only JSON that follows this schema: ${JSON.stringify(schema)}`;
  const messages = schema && !enforced ? withNote(request.messages, note) : request.messages;
  const body = {
    model,
    messages: mapStrings(messages.map(chatMessage), wellFormed),
    tools: chatTools(tools),
    response_format: enforced && { type: 'json_schema', json_schema: { name: 'reply', ...enforced } },
    max_completion_tokens: limit,
    temperature: fixedTemperature.test(model) ? undefined : request.temperature,
  };
  return { custom_id: customIdOf(request), method: 'POST', url: '/v1/chat/completions', body };
}

function chatMessage({ role, text, images = [], calls = [], result }: Message): JsonObject {
  if (result) return { role: 'tool', tool_call_id: result.callId, content: text };
  if (calls.length > 0) {
    const toolCalls = calls.map(({ id, name, arguments: given }) => ({
      id,
      type: 'function',
      function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
    }));
    return { role, content: text || null, tool_calls: toolCalls };
  }
  if (images.length === 0) return { role: role === 'tool' ? 'user' : role, content: text };
  const pictures = images.map((url) => ({ type: 'image_url', image_url: { url } }));
  return { role: 'user', content: [{ type: 'text', text }, ...pictures] };
}

function chatTools(tools: NonNullable<ModelRequest['tools']>): Json | undefined {
  if (tools.length === 0) return undefined;
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters: objectSchema(parameters) },
  }));
}
