import type { Intervention } from '../core/intervention.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Usage } from '../core/message.js';
import type { Insert } from '../system/json-insert.js';
import { exchangeOf } from '../traces/messages/exchange.js';
import { stepsOf } from '../traces/messages/steps.js';
import { totalUsage } from '../traces/messages/usage.js';
import { foldStream } from '../traces/streams/fold.js';
import { type Field, nameOf, objectOf, unwrapped } from '../traces/values.js';
import { type Adviser, insertsFor } from './advise.js';
import { type Conversation, repliesIn, tipOf } from './conversation.js';
import type { Conversations } from './conversations.js';
import { userMessages } from './user-messages.js';
import { type Watcher, watchTurn } from './watch/attached.js';
import { placesIn } from './watch/places.js';

/** One call of the host's model. Every way in is built on this. */
export interface Turn {
  conversation: string;
  inserts: readonly Insert[];
  /** What has reflected or guarded in this turn so far. */
  interventions: readonly Intervention[];
  /**
   * Set where a guard is on one of the tools, and then to be given the whole response before the host sees any of it.
   * Gives nothing to let it through, or the inserts with which to send the request again. May throw `CallDeclined`.
   */
  review?(response: unknown, signal?: AbortSignal | null): Promise<readonly Insert[] | undefined>;
  /** Takes the response in any shape that the trace readers know, or nothing if the call failed. Only the first call counts. */
  end(response?: unknown): void;
}

export interface Surroundings {
  conversations: Conversations;
  adviser: Adviser;
  watcher?: Watcher;
  keep(conversation: Conversation): void;
}

export async function openTurn(
  request: JsonObject,
  given: string | undefined,
  { conversations, adviser, watcher, keep }: Surroundings,
): Promise<Turn> {
  const asked = exchangeOf(request, undefined);
  const [prompt, { tools }] = [stepsOf(asked.prompt), asked];
  // The Responses API can keep the earlier turns itself, under either of these.
  const previous = nameOf(request.previous_response_id);
  const held = nameOf(request.conversation, objectOf(request.conversation).id);
  const isKeptByProvider = Boolean(previous ?? held);
  const name = given ?? held;
  const conversation = await (name === undefined
    ? conversations.continuedBy(prompt, previous)
    : conversations.named(name, prompt, previous));
  const [advice, watched] = await Promise.all([
    insertsFor(conversation, userMessages(request), adviser, {
      isKeptByProvider,
      hasReplies: repliesIn(prompt) > 0,
    }),
    watcher &&
      watchTurn(
        conversation,
        {
          prompt,
          tools,
          places: placesIn(request, isKeptByProvider ? conversation.turns : undefined),
          isFinal: held !== undefined,
        },
        watcher,
      ),
  ]);
  const inserts = (): Insert[] => [...(watched?.inserts() ?? []), ...advice];
  const heldBack: (Usage | undefined)[] = [];
  let hasEnded = false;

  async function review(sent: unknown, signal?: AbortSignal | null): Promise<Insert[] | undefined> {
    const { reply, usage, isWhole } = read(sent);
    const leave = (): void => end();
    heldBack.push(usage);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', leave);
    try {
      if (await watched?.holds?.(reply, isWhole)) return inserts();
      heldBack.pop();
    } catch (error) {
      conversation.add(prompt, [], { tools, usage: totalUsage(heldBack) }); // So that the refusal is on record.
      keep(conversations.hold(conversation));
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', leave);
    }
  }

  function end(sent?: unknown): void {
    if (hasEnded) return;
    hasEnded = true;
    conversation.isBusy = false;
    const {
      reply = [],
      id,
      model = asked.model,
      usage,
      ending,
      isWhole,
    } = sent === undefined ? {} : read(sent);
    // A reply that stops short, or an error after the status line, is an outage, and says nothing about the agent.
    const isAnswered = isWhole === true && ending !== 'crashed' && (reply.length > 0 || ending !== undefined);
    if (isAnswered) {
      conversation.add(prompt, reply, { tools, model, usage: totalUsage([...heldBack, usage]), ending });
      conversation.tip = name === undefined ? tipOf([...prompt, ...reply]) : undefined;
      conversation.reply = 'input' in request || id?.startsWith('resp') ? id : undefined;
      keep(conversations.hold(conversation));
    }
    watched?.end(isAnswered);
  }
  const interventions = watched?.interventions ?? [];
  return {
    conversation: conversation.id,
    inserts: inserts(),
    interventions,
    review: watched?.holds && review,
    end,
  };
}

function read(sent: unknown) {
  const folded = foldStream(unwrapped(sent as Field));
  const response = objectOf(folded);
  const isWhole = isObject(folded) && !['queued', 'in_progress', 'cancelled'].includes(`${folded.status}`);
  const { reply, model, usage, ending } = exchangeOf(undefined, response);
  return { reply: stepsOf(reply), id: nameOf(response.id), model, usage, ending, isWhole };
}
