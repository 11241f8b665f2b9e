import type { JSONSchema7, LanguageModelV3CallOptions, LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { fingerprint } from '../../../core/json.js';
import type { ToolSchema } from '../../../core/message.js';
import { type ModelRequest, ownCallHeader } from '../../../core/model.js';
import { withNote } from '../fit.js';
import type { Failure } from './failure.js';
import { toPrompt, withoutEchoedReasoning } from './prompt.js';
import { closedSchema, objectSchema } from './schema.js';

/** Something that a model turned out to need. A schema is refused by itself, so its quirk names it. */
export type Quirk =
  | 'thinks'
  | 'no-effort'
  | 'no-temperature'
  | 'no-seed'
  | 'no-stop'
  | 'no-reasoning'
  | 'max-completion-tokens'
  | 'responses-api'
  | `no-schema-${string}`;

export interface Sampling {
  /** `maxTokens` with any room to think. */
  limit: number;
  temperature?: number;
  effort?: string;
}

/** These show the schema to the model. Other servers only constrain the output with it, or drop it unsaid. */
const showsSchema = /^(?:openai|azure|anthropic|google)\./;

/** The request as the AI SDK takes it. */
export function toCall(
  request: ModelRequest,
  target: { provider: string; specificationVersion: string },
  quirks: ReadonlySet<Quirk>,
  { limit, temperature, effort }: Sampling,
): LanguageModelV3CallOptions {
  const { schema, tools = [] } = request;
  const [family = '', api] = target.provider.split('.');
  // Providers enforce a schema only where its root is an object.
  const enforced =
    schema?.type === 'object' && !quirks.has(schemaQuirk(request)) ? closedSchema(schema) : undefined;
  const spelled = JSON.stringify(schema);
  const shown =
    !schema ||
    (enforced && showsSchema.test(target.provider)) ||
    request.messages.at(-1)?.text.includes(spelled);
  const note = `Reply with only JSON that follows this schema: ${spelled}`;
  const renamed = quirks.has('max-completion-tokens') && api !== 'responses';
  const own = {
    ...(enforced && { strictJsonSchema: enforced.strict }),
    ...(api === 'responses' && { store: false }),
  };
  const messages = shown ? request.messages : withNote(request.messages, note);
  const allowedLimit = api === 'responses' ? Math.max(limit, 16) : limit;
  return {
    prompt: toPrompt(quirks.has('no-reasoning') ? messages.map(withoutEchoedReasoning) : messages, target),
    maxOutputTokens: renamed ? undefined : allowedLimit,
    temperature: quirks.has('no-temperature') ? undefined : temperature,
    seed: quirks.has('no-seed') ? undefined : request.seed,
    stopSequences: quirks.has('no-stop') || !request.stop?.length ? undefined : [...request.stop],
    responseFormat: enforced && { type: 'json', schema: enforced.schema as JSONSchema7 },
    tools: tools.length > 0 ? tools.map((tool) => toFunction(tool, api)) : undefined,
    headers: { [ownCallHeader]: '1' },
    providerOptions: {
      [family]: {
        ...own,
        ...(effort && { reasoningEffort: effort }),
        ...(renamed && { max_completion_tokens: limit }),
      },
      // OpenAI's package reads this key whatever its provider is called, as for Azure.
      openai: { ...own, ...(renamed && { maxCompletionTokens: limit }) },
    },
  };
}

function toFunction(
  { name, description, parameters }: ToolSchema,
  api?: string,
): LanguageModelV3FunctionTool {
  const inputSchema = objectSchema(parameters) as JSONSchema7;
  // Left unsaid, the Responses API makes every optional argument required.
  return { type: 'function', name, description, inputSchema, ...(api === 'responses' && { strict: false }) };
}

/** What a refused request teaches: the first quirk that its error names and that was not already allowed for. */
export function quirkIn(
  failure: Failure,
  request: ModelRequest,
  known: ReadonlySet<Quirk>,
  sent: Sampling,
): Quirk | undefined {
  if (![400, 404, 422, 501].includes(failure.status ?? 0)) return undefined;
  const signs: [Quirk, boolean, RegExp][] = [
    ['responses-api', true, /v1\/responses|not a chat model/],
    ['max-completion-tokens', true, /\buse \W*max_completion_tokens|unsupported parameter\W+max_tokens/i],
    ['no-temperature', sent.temperature !== undefined, /\btemperature\b/i],
    ['no-seed', request.seed !== undefined, /(?:\b|_)seed\b/i],
    ['no-stop', Boolean(request.stop?.length), /\bstop(?:_?sequences)?\b/i],
    ['no-reasoning', true, /reasoning_content\W+is unsupported/],
    ['no-effort', sent.effort !== undefined, /reasoning|think/i],
    [
      schemaQuirk(request),
      Boolean(request.schema),
      /schema|(?:response|output)_?(?:format|config)|grammar|json mode|structured output/i,
    ],
    ['thinks', true, /could not finish the message/i],
  ];
  // Not the whole body, since some servers quote the request in it.
  const namedIn = (text: string): Quirk | undefined =>
    signs.find(([quirk, applies, sign]) => applies && !known.has(quirk) && sign.test(text))?.[0];
  return namedIn(failure.said) ?? namedIn(/"param":\s*"([^"]*)"/.exec(failure.body)?.[1] ?? '');
}

function schemaQuirk({ schema }: ModelRequest): Quirk {
  return `no-schema-${fingerprint(schema)}`;
}
