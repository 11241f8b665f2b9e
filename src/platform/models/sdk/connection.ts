import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from '@ai-sdk/provider';
import { Outage, UnrepeatError } from '../../../core/errors.js';
import { addUsage, type Usage } from '../../../core/message.js';
import type { Model, ModelRequest, Reply } from '../../../core/model.js';
import { type Quirk, quirkIn, type Sampling, toCall } from './call.js';
import { inTime } from './deadline.js';
import { isOverflow, replyIn, type Service, toError, toFailure } from './failure.js';
import { brokeOff, isBlank, thought, toReply } from './reply.js';
import { effortFor, isKnownThinker, limitsAfter, type RoomLimits, roomToThink } from './thinking.js';

export interface Connection extends Service {
  contextSize: number;
  timeoutMs?: number;
  /** When to send `reasoning_effort`, which keeps a model from thinking where there is too little room. */
  effort?: 'always' | 'for-thinkers';
  /** For a request that names none, where the server's default is not the model's own. */
  temperatures?: { plain: number; thinking: number };
  /** The SDK's model. Called for each request, so that nothing is imported before the first. */
  open(quirks: ReadonlySet<Quirk>): LanguageModelV3 | Promise<LanguageModelV3>;
}

/** What a model's replies and refusals have taught. */
interface Learned {
  quirks: Set<Quirk>;
  limits: RoomLimits;
}

/** An AI SDK model as ours. It repeats a request only in a changed form; `patient` does the waiting. */
export function sdkModel(connection: Connection): Model {
  const { name, contextSize } = connection;
  const learned: Learned = {
    quirks: new Set(isKnownThinker(name) ? ['thinks'] : []),
    limits: { contextSize },
  };
  return {
    name,
    contextSize,
    generate: (request, { signal }) => generate(connection, learned, request, signal),
  };
}

async function generate(
  connection: Connection,
  learned: Learned,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const quirks = new Set(learned.quirks);
  const learn = (quirk: Quirk): void => {
    quirks.add(quirk);
    learned.quirks.add(quirk);
  };
  let { limits } = learned;
  let overflowed = false;
  let wasted: Usage | undefined;
  // Every pass adds a quirk, takes room away or ends, and there are only a few.
  for (;;) {
    const model = await connection.open(quirks);
    const room = roomToThink(request, limits);
    const sampling = samplingFor(connection, request, quirks, room);
    try {
      const result = await send(model, toCall(request, model, quirks, sampling), connection, signal);
      // Room that was halved to fit the context was halved for this prompt alone.
      learned.limits = overflowed ? { ...learned.limits, contextSize: limits.contextSize } : limits;
      const reply = toReply(result, request, model.provider);
      const canDoBetter = !quirks.has('thinks') && (room > 0 || connection.effort === 'for-thinkers');
      if (!(canDoBetter && reply.finish === 'length' && thought(result)))
        return wasted && reply.usage ? { ...reply, usage: addUsage(reply.usage, wasted) } : reply;
      wasted = reply.usage;
      learn('thinks');
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof UnrepeatError) throw error;
      const failure = toFailure(error);
      const reply = replyIn(failure);
      if (reply) return reply;
      overflowed ||= isOverflow(failure);
      const quirk = isOverflow(failure) ? undefined : quirkIn(failure, request, quirks, sampling);
      const tighter = quirks.has('thinks') ? limitsAfter(failure, request, limits) : undefined;
      if (quirk) learn(quirk);
      else if (tighter) limits = tighter;
      else throw toError(failure, connection);
    }
  }
}

function samplingFor(
  connection: Connection,
  request: ModelRequest,
  quirks: ReadonlySet<Quirk>,
  room: number,
): Sampling {
  const thinks = quirks.has('thinks');
  const takesEffort =
    !quirks.has('no-effort') && (connection.effort === 'always' || (connection.effort && thinks));
  const effort = takesEffort ? effortFor(connection.name, room) : undefined;
  const usual = connection.temperatures?.[thinks && effort !== 'none' ? 'thinking' : 'plain'];
  return {
    limit: request.maxTokens + (thinks ? room : 0),
    temperature: request.temperature ?? usual,
    effort,
  };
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
  if (brokeOff(result))
    throw new Outage('overloaded', `${name} closed the connection in the middle of a reply.`);
  return result;
}
