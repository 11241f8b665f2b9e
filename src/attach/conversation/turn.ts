import type { Intervention } from '../../core/intervention.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { Usage } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import type { Insert } from '../../platform/parsing/json-insert.js';
import { exchangeOf } from '../../traces/messages/exchange.js';
import { stepsOf } from '../../traces/messages/steps.js';
import { totalUsage } from '../../traces/messages/usage.js';
import { foldStream } from '../../traces/streams/fold.js';
import { type Field, nameOf, objectOf, unwrapped } from '../../traces/values.js';
import { signedIdsIn } from '../thinking/signed-blocks.js';
import { type WatchedTurn, watchTurn } from '../watch/attached.js';
import { otherChoicesIn } from '../watch/choices.js';
import { needsApproval } from '../watch/guards.js';
import { refuseProviderTools } from '../watch/provider-tools.js';
import { otherCandidatesIn } from '../wire/candidates.js';
import type { Placed } from './advise.js';
import { type Asked, askedIn, type Naming, ownTip } from './asked.js';
import { conversationOf, sideConversationOf } from './belonging.js';
import type { Conversation, Details } from './conversation.js';
import { forSideRequest, layoutOf, type TurnDependencies } from './opening.js';

/** One call of the host's model. Every way in is built on this. */
export interface Turn {
  conversation: string;
  inserts: readonly Insert[];
  /** What has reflected or guarded in this turn so far. */
  interventions: readonly Intervention[];
  /**
   * Set where a guard or a check is on one of the tools, and then to be given the whole response before the host sees any of it.
   * Gives nothing to let it through, or the inserts with which to send the request again. May throw `CallDeclined`.
   */
  review?(
    response: unknown,
    signal?: AbortSignal | null,
    state?: 'begun',
  ): Promise<readonly Insert[] | undefined>;
  /** The response's words may reach the host before the review, which is then told `begun`. Its calls may not. @internal */
  streamsWords?: boolean;
  /** Takes the response in any shape that the trace readers know, or nothing if the call failed. Only the first call counts. */
  end(response?: unknown): void;
}

export async function openTurn(request: JsonObject, naming: Naming, given: TurnDependencies): Promise<Turn> {
  const watch = given.watcher?.watch;
  if (watch && needsApproval(watch.guards)) refuseProviderTools(request, watch);
  const asked = askedIn(request, naming);
  const side = await sideConversationOf(asked, given.conversations);
  const dependencies = side ? forSideRequest(given) : given;
  const { conversations, adviser, watcher } = dependencies;
  const conversation = side ?? (await conversationOf(asked, conversations));
  // A request that continues a thread inherits its tools.
  const { prompt, held, tools = request.thread && asked.previous ? conversation.tools : undefined } = asked;
  const { binding, places, advise } = await layoutOf(asked, conversation, dependencies);
  const [advice, watched] = await Promise.all([
    advise(adviser),
    watcher &&
      watchTurn(conversation, { prompt, tools, places, binding, isFinal: held !== undefined }, watcher),
  ]);
  const turn = new OpenTurn({ ...dependencies, asked, conversation, advice, watched });
  return {
    conversation: conversation.id,
    inserts: turn.inserts(),
    interventions: watched?.interventions ?? [],
    review: watched?.holds && ((sent, signal, state) => turn.review(sent, signal, state)),
    streamsWords: streamsWords(request, watched),
    end: (sent) => turn.end(sent),
  };
}

/** Several choices cannot be spliced into one stream, and neither can Gemini's replies. */
const streamsWords = ({ n, contents }: JsonObject, watched?: WatchedTurn): boolean =>
  watched?.streamsWords === true && !(Number(n) > 1) && contents === undefined;

interface Parts extends TurnDependencies {
  asked: Asked;
  conversation: Conversation;
  advice: Placed;
  watched?: WatchedTurn;
}

class OpenTurn {
  readonly #parts: Parts;
  readonly #heldBack: (Usage | undefined)[] = [];
  /** Of the notes in the request whose thinking blocks the host gets. */
  #marks: readonly string[] = [];
  /** The host has the start of a reply, so no later one's thinking blocks will reach it. */
  #hasBegun = false;
  #lastRead?: { sent: unknown; response: ReturnType<typeof read> };
  #hasEnded = false;
  #isRecorded = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  inserts(): Insert[] {
    const { advice, watched } = this.#parts;
    const all = watched ? [watched.placed(), advice] : [advice];
    if (!this.#hasBegun) this.#marks = all.flatMap(({ marks }) => marks);
    return all.flatMap(({ inserts }) => inserts);
  }

  async review(sent: unknown, signal?: AbortSignal | null, state?: 'begun'): Promise<Insert[] | undefined> {
    const { asked, conversation, watched } = this.#parts;
    const mayStream = streamsWords(asked.request, watched);
    if (mayStream && this.#hasEnded) return undefined;
    const { reply, usage, isWhole } = this.#read(sent);
    const othersIn = asked.request.contents ? otherCandidatesIn : otherChoicesIn;
    const others = mayStream ? [] : othersIn(sent).flatMap((choice) => read(choice).reply);
    const isSeen = state === 'begun';
    this.#hasBegun ||= isSeen;
    const leave = (): void => this.end();
    this.#heldBack.push(usage);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', leave);
    try {
      if (await watched?.holds?.([...reply, ...others], { isWhole, isSeen })) return this.inserts();
      this.#heldBack.pop();
    } catch (error) {
      // The refusal goes on record with this user's words, so no request that only looks alike may continue from here.
      conversation.tip = undefined;
      this.#record([], {});
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', leave);
    }
  }

  end(sent?: unknown): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const { asked, conversation, watched, origins } = this.#parts;
    conversation.isBusy = false;
    const {
      reply = [],
      id,
      model = asked.model,
      usage,
      ending,
      isWhole,
      hasLostEvent,
    } = sent === undefined ? {} : this.#read(sent);
    if (hasLostEvent) this.#parts.warn?.(lostEvent);
    // A reply that stops short, or an error after the status line, is an outage, and says nothing about the agent.
    const isAnswered = isWhole === true && ending !== 'crashed' && (reply.length > 0 || ending !== undefined);
    origins.record(conversation, signedIdsIn(sent), this.#marks);
    if (isAnswered) {
      const { request, name, prompt, previous } = asked;
      // Once a thread has expired, the host sends all of it again.
      const before = request.thread && previous ? conversation.stepsWith(prompt) : prompt;
      conversation.tip = name === undefined ? ownTip(asked, [...before, ...reply]) : undefined;
      conversation.reply = 'input' in request || request.thread || id?.startsWith('resp') ? id : undefined;
      this.#record(reply, { model, usage, ending });
    } else if (asked.name === undefined && !this.#isRecorded) {
      // The next request that looks like this conversation may be another user's.
      conversation.interventions = conversation.interventions.filter(
        (one) => !watched?.interventions.some(({ sign, step }) => sign === one.sign && step === one.step),
      );
    }
    watched?.end(isAnswered);
  }

  /** A response that was let through comes again at the end of the turn. */
  #read(sent: unknown): ReturnType<typeof read> {
    if (this.#lastRead === undefined || this.#lastRead.sent !== sent)
      this.#lastRead = { sent, response: read(sent) };
    return this.#lastRead.response;
  }

  #record(reply: readonly Step[], details: Details): void {
    const { asked, conversation, conversations, keep } = this.#parts;
    const usage = totalUsage([...this.#heldBack, details.usage]);
    conversation.add(asked.prompt, reply, { ...details, tools: asked.tools, user: asked.user, usage });
    keep(conversations.hold(conversation));
    this.#isRecorded = true;
  }
}

const lostEvent =
  'An event of a streamed reply was missing or unreadable, so the reply was not recorded. Check the provider, and any proxy or gateway in between.';

function read(sent: unknown) {
  const folded = foldStream(unwrapped(sent as Field));
  const response = objectOf(folded);
  const isWhole = isObject(folded) && !['queued', 'in_progress', 'cancelled'].includes(`${folded.status}`);
  const { reply, model, usage, ending, hasLostEvent } = exchangeOf(undefined, response);
  return { reply: stepsOf(reply), id: nameOf(response.id), model, usage, ending, isWhole, hasLostEvent };
}
