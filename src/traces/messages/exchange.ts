import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolSchema, Usage } from '../../core/message.js';
import type { Ending } from '../../core/trial.js';
import { wholeObjects } from '../../platform/parsing/json-text.js';
import { userIn } from '../end-user.js';
import { foldStream } from '../streams/fold.js';
import { type Field, field, isList, listOf, nameOf, objectOf, textOf, unwrapped } from '../values.js';
import { toolsOf } from './calls.js';
import { contentOf, isParts } from './content.js';
import { plainMessage } from './message.js';
import { isMessage } from './steps.js';
import { usageOf } from './usage.js';

/** One call of a model. The messages are as the source wrote them, ready for `stepsOf`. */
export interface Exchange {
  prompt: readonly Json[];
  reply: readonly Json[];
  tools?: ToolSchema[];
  model?: string;
  usage?: Usage;
  ending?: Ending;
  /** The end user's id as the request gives it. Only `hashedUser` of it may be stored. */
  user?: string;
  /** The reply was streamed, and lacks an event. It must not be stored. */
  hasLostEvent?: boolean;
}

/**
 * Reads a request and its response in any provider's or framework's shape. Either may be a body, a
 * list of messages, plain text, JSON in a string, or absent; the response may be a stream's events.
 */
export function exchangeOf(givenRequest: Field, givenResponse: Field): Exchange {
  const input = unwrapped(givenRequest);
  const output = foldStream(unwrapped(givenResponse));
  const request = objectOf(input);
  const response = objectOf(output);
  const config = objectOf(request.config);
  const system =
    request.system ??
    request.instructions ??
    field(request, 'systemInstruction') ??
    field(config, 'systemInstruction') ??
    response.instructions;
  const prompt = promptIn(input) ?? said('user', givenRequest);
  const reply = replyIn(output) ?? (isBlocked(response) ? [] : said('assistant', givenResponse));
  const last = plainMessage(reply.at(-1)) ?? {};
  const metadata = objectOf(last.response_metadata);
  const model =
    response.model ?? field(response, 'modelVersion') ?? objectOf(response.response).modelId ?? request.model;
  const instructed = system == null || plainMessage(prompt[0])?.role === 'system';
  return {
    prompt: instructed
      ? prompt
      : [...said('system', contentOf(objectOf(system).parts ?? system).text), ...prompt],
    reply,
    tools: toolsOf(request.tools ?? request.functions ?? config.tools ?? response.tools),
    model: nameOf(model, objectOf(model).modelId, last.model, metadata.model_name),
    usage: usageOf(
      response.totalUsage ?? response.usage ?? field(response, 'usageMetadata') ?? last.usage_metadata,
    ),
    ending:
      endingOf(response) ??
      endingOf(last) ??
      endingOf(metadata) ??
      (response.status === 'in_progress' ? 'cut-off' : undefined),
    hasLostEvent: response.hasLostEvent === true,
    user: userIn(request) ?? userIn(response),
  };
}

/** The messages of a request, or undefined where it has no shape that we know. */
export function promptIn(given: Field): readonly Json[] | undefined {
  const value = unwrapped(given);
  // Exporters cut a long attribute short, which leaves its JSON open.
  const whole = typeof value === 'string' && value.startsWith('[') ? wholeObjects(value) : [];
  if (whole.some(isMessage)) return whole;
  if (!isObject(value) || isMessage(value) || isList(value.parts)) return messagesIn(value, 'user');
  const listed = value.messages ?? value.contents ?? value.input ?? value.prompt ?? value.prompts;
  if (listed == null) return undefined;
  return promptIn(listed) ?? (isObject(listed) ? undefined : said('user', listed));
}

/** The messages of a response, or undefined where it has no shape that we know. */
export function replyIn(given: Field): readonly Json[] | undefined {
  const value = unwrapped(given);
  if (!isObject(value) || isMessage(value)) return messagesIn(value, 'assistant');
  const options = value.choices ?? value.candidates ?? value.generations;
  if (isList(options)) {
    const choice = objectOf(options.flat()[0]);
    const message = choice.message ?? choice.delta ?? choice.content;
    return isObject(message)
      ? [plainMessage(message) ?? { role: 'assistant', ...message }]
      : said('assistant', choice.text);
  }
  const inner = objectOf(value.response).messages ?? value.messages ?? value.message ?? value.output;
  const found = inner == null ? undefined : replyIn(inner);
  if (found) return found;
  if (isList(value.steps)) return value.steps.flatMap((step) => replyIn(step) ?? []);
  if (isMessage(value.content)) return [value.content as Json];
  const content = value.content ?? value.text ?? value.completion ?? inner;
  const calls = value.tool_calls ?? value.toolCalls;
  return content != null || calls ? [{ ...value, role: 'assistant', content: content ?? '' }] : undefined;
}

function messagesIn(given: Field, role: string): readonly Json[] | undefined {
  // Gemini lets a message leave its role out.
  const withRole = (each: Json): Json =>
    isObject(each) && isList(each.parts) && each.role == null ? { ...each, role } : each;
  const value = isList(given) ? given.map(withRole) : withRole(given ?? null);
  if (isMessage(value)) return [value];
  if (!isList(value)) return undefined;
  // LangChain sends a batch of prompts, nearly always of one.
  if (isList(value[0]) && value[0].some(isMessage)) return value[0];
  if (value.length === 0 || value.some((each) => plainMessage(each) !== undefined)) return value;
  if (value.some((each) => isMessage(each) && !('text' in objectOf(each)))) return value;
  const parts =
    isParts(value) ||
    value.every((part) => /^(?:text|tool|reasoning|thinking)/.test(textOf(objectOf(part).type)));
  return parts ? [{ role, content: value }] : undefined;
}

function said(role: string, value: Field): Json[] {
  const inner = unwrapped(value);
  const isLines = isList(inner) && inner.every((part) => typeof part === 'string');
  const whole = (): string => (typeof inner === 'string' ? inner : textOf(value));
  const words = isLines ? inner.join('\n') : whole();
  return /^(?:|\{\}|null)$/.test(words) ? [] : [{ role, content: words }];
}

const refusals =
  /^(?:content[_-]filter|refusal|blocklist|spii|model_armor|(?:image_)?(?:safety|prohibited_content|recitation))$/i;

/** Gemini answers a prompt that it will not read with no candidate at all. */
function isBlocked(response: JsonObject): boolean {
  return Boolean(field(objectOf(field(response, 'promptFeedback')), 'blockReason'));
}

/** Only an ending that is not the model's own choice. To stop is not to have finished the task. */
export function endingOf(response: JsonObject): Ending | undefined {
  const choice = { ...response, ...objectOf(listOf(response.choices ?? response.candidates)[0]) };
  const reason = textOf(
    field(choice, 'finishReason') ??
      field(choice, 'stopReason') ??
      objectOf(response.incomplete_details).reason,
  );
  if (
    /^(?:length|max_(?:output_)?tokens|server_timeout|model_(?:context_window_exceeded|length))$/i.test(
      reason,
    )
  )
    return 'cut-off';
  if (refusals.test(reason) || isBlocked(response)) return 'refused';
  return response.error || response.status === 'failed' || reason === 'error' ? 'crashed' : undefined;
}
