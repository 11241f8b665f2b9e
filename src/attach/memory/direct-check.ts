// The checks, for a host with no adapter.
import { UsageError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolCall } from '../../core/message.js';
import type { Step } from '../../core/trial.js';
import { isSame } from '../../learn/examine/actions.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import { exchangeOf } from '../../traces/messages/exchange.js';
import { stepsOf } from '../../traces/messages/steps.js';
import { Conversation } from '../conversation/conversation.js';
import { type CheckedReply, checksOn, isChecked } from '../watch/checks.js';
import { CallDeclined } from '../watch/guards.js';
import type { MemoryParts } from './parts.js';
import { nameIn } from './turns.js';

export interface CheckRequest {
  /** Those so far, or a request with them, in any format that `import` reads. */
  messages?: object;
  /** The call that is about to run. Its arguments may be JSON text. */
  call?: { name: string; arguments?: unknown };
  /** In place of a call: the text that the agent ends its turn on. */
  reply?: string;
  /** With it, what the checks did is recorded, the holdout applies, and an agent that insists gets through. */
  conversation?: string;
}

export interface CheckAnswer {
  /** Do not run the call, and give the agent `note`. */
  stop: boolean;
  note: string;
  /** The ids of those that stopped it. */
  lessons: string[];
}

export const notStopped = (): CheckAnswer => ({ stop: false, note: '', lessons: [] });

export async function answerTo(parts: MemoryParts, request: CheckRequest): Promise<CheckAnswer> {
  const { conversations, watcher, adviser, closing, keep } = parts;
  const reply = replyIn(request);
  const set = await watcher.checks();
  if (!isChecked(reply, set)) return notStopped();

  const id = nameIn(request.conversation);
  const { prompt, tools, model, user } = exchangeOf((request.messages ?? []) as JsonObject, undefined);
  const given = stepsOf(prompt);
  const conversation = id === undefined ? new Conversation() : await conversations.named(id, given);
  const moment = {
    steps: before(reply, conversation.stepsWith(given)),
    interventions: conversation.interventions,
  };
  try {
    const made = await checksOn(reply, moment, {
      ...watcher.watch,
      set,
      exposureOf: (lesson) => adviser.exposureOf(lesson, id),
      conversation: id,
      signal: closing.signal,
    });
    for (const one of made) watcher.tell(one, conversation.id);
    if (id !== undefined && made.length > 0) {
      conversation.interventions = [...conversation.interventions, ...made];
      conversation.add(given, [], { tools, model, user });
      keep(conversations.hold(conversation));
    }
    const stops = made.filter(({ note }) => note);
    const lessons = stops.flatMap(({ check }) => check?.lesson ?? []);
    return { stop: stops.length > 0, note: stops.map(({ note }) => note).join('\n'), lessons };
  } catch (error) {
    // An `approve` that fails has not approved.
    const note = error instanceof CallDeclined ? error.message : 'It was not approved, and has not run.';
    return { stop: true, note, lessons: [] };
  }
}

function replyIn({ call, reply }: CheckRequest): CheckedReply {
  if (call === undefined && typeof reply === 'string') return { text: reply, calls: [], isEnd: true };
  const given = call?.arguments ?? {};
  const parsed = typeof given === 'string' ? parseJson(given) : (given as Json);
  if (typeof call?.name !== 'string' || !isObject(parsed))
    throw new UsageError('`check` takes { messages, call: { name, arguments } }, or { messages, reply }.');
  return { text: '', calls: [{ id: 'checked', name: call.name, arguments: parsed }], isEnd: false };
}

/** The messages may hold the very call or reply that is checked, which must not count as an earlier one. */
function before({ calls: [call] }: CheckedReply, steps: readonly Step[]): readonly Step[] {
  if (!call) return steps.slice(0, steps.findLastIndex(({ role }) => role !== 'assistant') + 1);
  const at = steps.findLastIndex(({ calls }) => calls?.length);
  const isOpen = ({ id }: ToolCall): boolean => !steps.slice(at).some(({ result }) => result?.callId === id);
  const { calls = [], ...step } = steps[at] ?? ({} as Step);
  const place = calls.findIndex((one) => isOpen(one) && isSame(one, call));
  if (place < 0) return steps;
  return steps.with(at, { ...step, calls: calls.filter((one, other) => other < place || !isOpen(one)) });
}
