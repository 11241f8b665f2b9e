import { isObject, type JsonObject } from '../../core/json.js';
import { ownCallHeader } from '../../core/model.js';
import { type Insert, withInserts } from '../../platform/parsing/json-insert.js';
import { withoutItems } from '../../platform/parsing/json-remove.js';
import type { Turn } from '../conversation/turn.js';
import type { Memory } from '../memory/index.js';
import { kindOfPart, type Part, splicedParts } from '../streaming/ai-sdk-parts.js';
import { StreamGate } from '../streaming/gate.js';
import { type AttachOptions, conversationIn, during, expectMemory, untilPassed } from './attachment.js';
import { streamOf, watched } from './streams.js';

// The parts of the SDK's types that are the same in versions 6 and 7.

interface Call {
  prompt: unknown;
  tools?: unknown;
  abortSignal?: AbortSignal;
  headers?: Record<string, string | undefined>;
  providerOptions?: Record<string, Record<string, unknown>>;
}

type Wrapped<Params, Methods> = { params: Params; model: { modelId: string } & Methods };

export interface Middleware {
  specificationVersion: 'v3';
  wrapGenerate<
    Params extends Call,
    Result extends Pick<Part, 'usage' | 'finishReason' | 'response'> & { content: unknown },
  >(wrapped: Wrapped<Params, { doGenerate(params: Params): PromiseLike<Result> }>): Promise<Result>;
  wrapStream<Params extends Call, Result extends { stream: ReadableStream }>(
    wrapped: Wrapped<Params, { doStream(params: Params): PromiseLike<Result> }>,
  ): Promise<Result>;
}

/** Middleware for `wrapLanguageModel`. One call can name its conversation in `providerOptions.unrepeat.conversation`. */
export function recall(memory: Memory, options: AttachOptions = {}): Middleware {
  expectMemory(memory, 'recall');
  return {
    specificationVersion: 'v3',
    async wrapGenerate({ params, model }) {
      const turn = await turnOf(memory, options, params, model.modelId);
      const whole = (result: Parameters<typeof responseOf>[1] & { content: unknown }): object =>
        responseOf(result.content, result);
      const result = await untilPassed(
        turn,
        (inserts) => sent(memory, params, inserts, (changed) => model.doGenerate(changed)),
        whole,
        params.abortSignal,
      );
      turn.end(whole(result));
      return result;
    },
    async wrapStream({ params, model }) {
      const turn = await turnOf(memory, options, params, model.modelId);
      const start = async (inserts: readonly Insert[]) => ({
        ...(await sent(memory, params, inserts, (changed) => model.doStream(changed))),
      });
      const result = await (turn.streamsWords
        ? during(turn, () => gated(turn, start, params.abortSignal))
        : untilPassed(turn, start, async (started) => streamed(await partsOf(started)), params.abortSignal));
      const parts: Part[] = [];
      const end = (isWhole: boolean): void =>
        turn.end(isWhole && !parts.some(({ type }) => type === 'error') ? streamed(parts) : undefined);
      // The SDK may start the next step at `finish`, before the stream has closed.
      const see = (part: Part): void => {
        parts.push(part);
        if (part.type === 'finish') end(true);
      };
      return { ...result, stream: watched(result.stream, see, end) };
    },
  };
}

async function turnOf(
  memory: Memory,
  options: AttachOptions,
  { prompt, tools, headers, providerOptions = {} }: Call,
  model: string,
): Promise<Pick<Turn, 'inserts' | 'review' | 'streamsWords' | 'end'>> {
  const { unrepeat, openai, azure, anthropic } = providerOptions;
  const conversation = (unrepeat?.conversation as string | undefined) ?? conversationIn(options);
  const { previousResponseId, conversation: held, user, safetyIdentifier } = { ...openai, ...azure };
  const request = {
    prompt: asJson(prompt),
    tools,
    model,
    previous_response_id: previousResponseId,
    conversation: held,
    user: safetyIdentifier ?? user ?? Object(anthropic?.metadata).userId,
    mcp_servers: anthropic?.mcpServers,
  };
  const turn = await (headers?.[ownCallHeader]
    ? memory.adapting.guardedTurn(request, conversation)
    : memory.turn(request, conversation));
  return turn ?? { inserts: [], end() {} };
}

/** Makes the call with the inserts, and without the thinking blocks that the provider refuses. */
function sent<Params extends Call, Result>(
  { adapting }: Memory,
  params: Params,
  inserts: readonly Insert[],
  call: (params: Params) => PromiseLike<Result>,
): Promise<Result> {
  const advised = withInserts(params, inserts);
  return adapting.recovery.call({ prompt: advised.prompt } as JsonObject, (omitted) =>
    call(withoutItems(advised, omitted)),
  );
}

/** A file in a prompt is a URL or bytes, and the trace readers take only JSON. */
function asJson(value: unknown): unknown {
  if (value instanceof URL) return value.href;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Array.isArray(value)) return value.map(asJson);
  if (!isObject(value) || 'toJSON' in value) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, asJson(part)]));
}

const responseOf = (content: unknown, { usage, finishReason, response }: Partial<Part>): object => ({
  id: response?.id,
  message: { role: 'assistant', content },
  usage,
  finishReason: finishReason?.unified,
});

function streamed(parts: readonly Part[]): object {
  const last = (kind: string): Part | undefined => parts.findLast(({ type }) => type === kind);
  return responseOf(contentOf(parts), { ...last('finish'), response: last('response-metadata') });
}

/** Lets the words stream, while the calls wait for the checks. */
async function gated<Started extends { stream: ReadableStream<Part> }>(
  turn: Pick<Turn, 'inserts' | 'review'>,
  start: (inserts: readonly Insert[]) => Promise<Started>,
  signal?: AbortSignal,
): Promise<Started> {
  const started = await start(turn.inserts);
  const reader = started.stream.getReader();
  const gate = new StreamGate(kindOfPart);

  async function* parts(): AsyncIterable<Part> {
    for (let read = await reader.read(); !read.done; read = await reader.read())
      yield* gate.take([read.value]);
    const hasBegun = gate.sent.length > 0;
    let again = await turn.review?.(streamed(gate.all), signal, hasBegun ? 'begun' : undefined);
    let next: Part[] | undefined;
    while (again) {
      next = await partsOf(await start(again));
      again = await turn.review?.(streamed(next), signal);
    }
    yield* next && hasBegun ? splicedParts({ sent: gate.sent, held: gate.held, next }) : (next ?? gate.held);
  }
  return { ...started, stream: streamOf(parts(), reader) };
}

/** Reads the stream to its end, and leaves a copy in its place. */
async function partsOf(started: { stream: ReadableStream<Part> }): Promise<Part[]> {
  const [ours, theirs] = started.stream.tee();
  started.stream = theirs;
  const parts: Part[] = [];
  for await (const part of ours) parts.push(part);
  return parts;
}

function contentOf(parts: readonly Part[]): Part[] {
  const content = new Map<unknown, Part>();
  for (const part of parts) {
    const [, type] = /^(text|reasoning)-delta$/.exec(part.type) ?? [];
    const key = `${type} ${part.id}`;
    if (type) content.set(key, { type, text: `${content.get(key)?.text ?? ''}${part.delta}` });
    else if (/^tool-(?:call|result)$/.test(part.type)) content.set(part, part);
    // A thinking block's signature comes in any one of its parts.
    const { providerMetadata } = part;
    if (providerMetadata && part.type.startsWith('reasoning-'))
      content.set(part, { type: 'reasoning', text: '', providerMetadata });
  }
  return [...content.values()];
}
