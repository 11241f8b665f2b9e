import type { JsonObject } from '../../core/json.js';
import type { Step } from '../../core/trial.js';
import type { Insert } from '../../platform/parsing/json-insert.js';
import { type Exchange, exchangeOf } from '../../traces/messages/exchange.js';
import { stepsOf } from '../../traces/messages/steps.js';
import { nameOf, objectOf } from '../../traces/values.js';
import { type Binding, type BlockOrigins, bindingOf } from '../thinking/binding.js';
import { type SignedBlock, signedBlocksIn } from '../thinking/signed-blocks.js';
import { placedNotes, type Watcher } from '../watch/attached.js';
import { type NotePosition, placesIn } from '../watch/places.js';
import { type Adviser, insertsFor, type Placed } from './advise.js';
import { Conversation, repliesIn } from './conversation.js';
import type { Conversations } from './conversations.js';
import { userMessages } from './user-messages.js';

export interface TurnDependencies {
  conversations: Conversations;
  adviser: Adviser;
  watcher?: Watcher;
  origins: BlockOrigins;
  keep(conversation: Conversation): void;
  warn?(message: string): void;
}

/** A request, read. */
export interface Asked extends Omit<Exchange, 'prompt'> {
  request: JsonObject;
  prompt: readonly Step[];
  /** The prompt under the end user's id, where the request gives one, so that no other user's looks like it. */
  ownPrompt: readonly Step[];
  name?: string;
  /** The Responses API can keep the earlier turns itself, under either of these. */
  previous?: string;
  held?: string;
  lastBlock?: SignedBlock;
}

export function askedIn(request: JsonObject, given: string | undefined): Asked {
  const exchange = exchangeOf(request, undefined);
  const prompt = stepsOf(exchange.prompt);
  const held = nameOf(request.conversation, objectOf(request.conversation).id);
  const { user } = exchange;
  return {
    ...exchange,
    request,
    prompt,
    ownPrompt: user === undefined ? prompt : [{ index: 0, role: 'system', text: user }, ...prompt],
    name: given ?? held,
    previous: nameOf(request.previous_response_id),
    held,
    lastBlock: signedBlocksIn(request).at(-1),
  };
}

/** One with no name is marked busy. */
export const conversationOf = (
  { name, prompt, ownPrompt, previous }: Asked,
  conversations: Conversations,
): Promise<Conversation> =>
  name === undefined
    ? conversations.continuedBy(ownPrompt, previous)
    : conversations.named(name, prompt, previous);

/** Where notes may go in the request, and a way to get its advice. */
export async function layoutOf(
  { request, prompt, previous, held, lastBlock }: Asked,
  conversation: Conversation,
  { conversations, origins }: TurnDependencies,
): Promise<{ binding: Binding; places: NotePosition[]; advise(adviser: Adviser): Promise<Placed> }> {
  await origins.inherit(conversation, lastBlock, (id) => conversations.named(id));
  const isKeptByProvider = Boolean(previous ?? held);
  const replies = repliesIn(prompt);
  const binding = bindingOf(conversation, lastBlock, replies);
  const layout = { isKeptByProvider, hasReplies: replies > 0, binding };
  return {
    binding,
    places: placesIn(request, isKeptByProvider ? conversation.turns : undefined),
    advise: (adviser) => insertsFor(conversation, userMessages(request), adviser, layout),
  };
}

/** The inserts that a turn would begin with, worked out on a copy of its conversation. */
export async function previewTurn(
  request: JsonObject,
  given: string | undefined,
  dependencies: TurnDependencies,
): Promise<Insert[]> {
  const { conversations, adviser, watcher } = dependencies;
  const asked = askedIn(request, given);
  const found = await conversationOf(asked, conversations);
  if (asked.name === undefined) found.isBusy = false;
  const { notes, interventions, turns } = found;
  const copy = Object.assign(new Conversation(found.id), { notes, interventions, turns });
  const { binding, places, advise } = await layoutOf(asked, copy, dependencies);
  // A conversation that has no id yet has had no draw, so the count is of the most that it can get.
  const advice = await advise(asked.name === undefined && turns === 0 ? { ...adviser, holdout: 0 } : adviser);
  const noted = watcher ? placedNotes(copy, { places, binding }, watcher).inserts : [];
  return [...noted, ...advice.inserts];
}
