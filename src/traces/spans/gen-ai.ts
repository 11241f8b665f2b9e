import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { isMessage } from '../messages/steps.js';
import { type Field, isList, listOf, nameOf, objectOf, textOf, unwrapped } from '../values.js';
import { type Dialect, spanUsage } from './dialect.js';
import { indexed, numbered, type SpanEvent } from './span.js';

/** The GenAI conventions in all their forms: message attributes, indexed attributes, and an event for each message. */
export const genAi: Dialect = ({ attributes: own, events, name }) => {
  const details = events.filter((event) => /^gen_ai\.(?:client\.inference|content)\./.test(event.name));
  const attributes: JsonObject =
    details.length === 0
      ? own
      : Object.assign({}, own, ...details.flatMap((event) => [event.attributes, objectOf(event.body)]));
  const operation = textOf(
    attributes['gen_ai.operation.name'] ??
      attributes['llm.request.type'] ??
      attributes['traceloop.span.kind'],
  );
  if (/^(?:execute_)?tool$/.test(operation)) return { kind: 'tool', ...toolIn(attributes, events, name) };

  const { input, output } = messagesIn(attributes, events);
  const agent = nameOf(attributes['gen_ai.agent.name']);
  if (/^(?:invoke_)?agent$/.test(operation)) return { kind: 'agent', name: agent ?? name, input, output };
  const isModel = operation
    ? /^(?:chat|generate_content|(?:text_)?completion|responses?)$/.test(operation)
    : input !== undefined || output !== undefined || 'gen_ai.request.model' in attributes;
  if (!isModel) return undefined;
  const functions = indexed(attributes, 'llm.request.functions');
  return {
    kind: 'model',
    input: {
      system: unwrapped(attributes['gen_ai.system_instructions']),
      ...(isObject(input) && !isMessage(input) ? input : { messages: input }),
    },
    output,
    agent,
    tools: attributes['gen_ai.tool.definitions'] ?? functions,
    model: nameOf(attributes['gen_ai.response.model'], attributes['gen_ai.request.model']),
    usage: spanUsage(attributes),
    finishReason: listOf(unwrapped(attributes['gen_ai.response.finish_reasons']))[0],
  };
};

/** Google's ADK writes `{}` for what it withholds. */
const recorded = (value: Field): Field => (value === '{}' ? undefined : (value ?? undefined));

function toolIn(
  attributes: JsonObject,
  events: readonly SpanEvent[],
  name?: string,
): { name?: string; callId?: string; input: Field; output: Field } {
  const logged = messagesIn(attributes, events);
  return {
    name: nameOf(attributes['gen_ai.tool.name'], attributes['traceloop.entity.name'], name),
    callId: nameOf(attributes['gen_ai.tool.call.id']),
    input:
      attributes['gen_ai.tool.call.arguments'] ??
      recorded(attributes['gcp.vertex.agent.tool_call_args']) ??
      attributes['traceloop.entity.input'],
    output:
      attributes['gen_ai.tool.call.result'] ??
      recorded(attributes['gcp.vertex.agent.tool_response']) ??
      attributes['traceloop.entity.output'] ??
      (isList(logged.output) ? logged.output[0] : undefined),
  };
}

function messagesIn(attributes: JsonObject, events: readonly SpanEvent[]): { input: Field; output: Field } {
  const first = (...values: Field[]): Field =>
    values.map(unwrapped).find((value) => value != null && !(isList(value) && value.length === 0));
  const spelled = (prefix: string, role: string): Json[] =>
    indexed(attributes, prefix).map((message) => ({
      role,
      ...message,
      content: contentIn(message.content),
      tool_calls: numbered(message.tool_calls),
    }));
  const said = events
    .filter(({ name }) => /^gen_ai\.(?:system|user|assistant|tool)\.message$/.test(name))
    .map(eventMessage);
  const chosen = events
    .filter(({ name }) => name === 'gen_ai.choice')
    .slice(0, 1)
    .map(eventMessage);
  return {
    input: first(
      attributes['gen_ai.input.messages'],
      spelled('gen_ai.prompt', 'user'),
      said,
      attributes['gen_ai.prompt'],
      recorded(attributes['gcp.vertex.agent.llm_request']),
    ),
    output: first(
      attributes['gen_ai.output.messages'],
      spelled('gen_ai.completion', 'assistant'),
      chosen,
      attributes['gen_ai.completion'],
      recorded(attributes['gcp.vertex.agent.llm_response']),
    ),
  };
}

/** A log record holds the message in its body, and a span event in its attributes. */
function eventMessage({ name, body, attributes }: SpanEvent): JsonObject {
  const fields = objectOf(unwrapped(body ?? attributes['gen_ai.event.content'] ?? attributes));
  const inner = unwrapped(fields.message);
  const message = isObject(inner) ? inner : fields;
  if (isMessage(message.content)) return objectOf(message.content);
  const role = name === 'gen_ai.choice' ? 'assistant' : name.split('.')[1];
  return {
    role,
    finish_reason: fields.finish_reason,
    ...message,
    content: contentIn(message.content ?? message.message),
  };
}

/** An attribute is a string, so a list of parts arrives as JSON. Other JSON is what somebody said. */
function contentIn(content: Field): Field {
  const value = unwrapped(content);
  const isPart = (part: Json): boolean =>
    isObject(part) &&
    (/text|image|tool|thinking/.test(textOf(part.type)) ||
      (Object.keys(part).length === 1 && /^(?:text|toolUse|toolResult)$/.test(Object.keys(part).join())));
  return isList(value) && value.length > 0 && value.every(isPart) ? value : content;
}
