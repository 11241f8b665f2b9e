import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from '@ai-sdk/provider';
import { Outage, UnrepeatError } from '../../../core/errors.js';
import { addUsage, type Usage } from '../../../core/message.js';
import type { Model, ModelRequest } from '../../../core/model.js';
import { requestTokens } from '../fit.js';
import { type Quirk, quirkIn, toCall } from './call.js';
import { inTime } from './deadline.js';
import { isOverflow, replyIn, type Service, toError, toFailure } from './failure.js';
import { brokeOff, isBlank, thought, toReply } from './reply.js';

export interface Connection extends Service {
  contextSize: number;
  timeoutMs?: number;
  /** The SDK's model. Called for each request, so that nothing is imported before the first. */
  open(quirks: ReadonlySet<Quirk>): LanguageModelV3 | Promise<LanguageModelV3>;
}

const thinkingRoom = 16_384;
/** Saves these a first reply that is all thought. Any other model shows that it thinks by being cut off. */
const knownThinkers = /[:/](?:o\d|gpt-(?:[5-9]|oss)|gemini-(?:2\.5|[3-9]))/;

/** An AI SDK model as ours. It repeats a request only in a changed form; `patient` does the waiting. */
export function sdkModel(connection: Connection): Model {
  const { name, contextSize } = connection;
  const learned = new Set<Quirk>(knownThinkers.test(name) ? ['thinks'] : []);
  return {
    name,
    contextSize,
    async generate(request, { signal }) {
      const quirks = new Set(learned);
      let wasted: Usage | undefined;
      // Every pass adds a quirk or ends, and there are only a few.
      for (;;) {
        const model = await connection.open(quirks);
        const limit = request.maxTokens + roomToThink(request, contextSize, quirks);
        const roomy = limit > request.maxTokens;
        let quirk: Quirk | undefined = 'thinks';
        try {
          const result = await send(model, toCall(request, model, quirks, limit), connection, signal);
          const reply = toReply(result, request, model.provider);
          if (
            reply.finish !== 'length' ||
            !thought(result) ||
            quirks.has('thinks') ||
            !spareTokens(request, contextSize)
          ) {
            return wasted && reply.usage ? { ...reply, usage: addUsage(reply.usage, wasted) } : reply;
          }
          wasted = reply.usage;
        } catch (error) {
          signal.throwIfAborted();
          if (error instanceof UnrepeatError) throw error;
          const failure = toFailure(error);
          const reply = replyIn(failure);
          if (reply) return reply;
          // Some servers count the output limit against the context. That holds for this prompt alone.
          if (isOverflow(failure) && roomy) {
            quirks.add('no-thinking-room');
            continue;
          }
          quirk = isOverflow(failure) ? undefined : quirkIn(failure, request, quirks);
          if (!quirk) throw toError(failure, connection);
        }
        quirks.add(quirk);
        learned.add(quirk);
      }
    },
  };
}

function roomToThink(request: ModelRequest, contextSize: number, quirks: ReadonlySet<Quirk>): number {
  return quirks.has('thinks') && !quirks.has('no-thinking-room') ? spareTokens(request, contextSize) : 0;
}

export function spareTokens(request: ModelRequest, contextSize: number): number {
  const { maxTokens, maxThinkingTokens = thinkingRoom } = request;
  return Math.max(0, Math.min(maxThinkingTokens, contextSize - requestTokens(request) - maxTokens));
}

async function send(
  model: LanguageModelV3,
  call: LanguageModelV3CallOptions,
  connection: Connection,
  signal: AbortSignal,
): Promise<LanguageModelV3GenerateResult> {
  const { name } = connection;
  const result = await inTime(connection, signal, (abortSignal) =>
    model.doGenerate({ ...call, abortSignal }),
  );
  if (isBlank(result)) throw new Outage('unreachable', `${name} sent something that is not a model's reply.`);
  if (brokeOff(result)) throw new Outage('overloaded', `${name} broke off in the middle of a reply.`);
  return result;
}
