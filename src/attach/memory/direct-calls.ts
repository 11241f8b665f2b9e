// What an agent with no adapter calls for itself.
import { UsageError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { exchangeOf } from '../../traces/messages/exchange.js';
import { stepsOf } from '../../traces/messages/steps.js';
import { notesFor } from '../conversation/advise.js';
import { Conversation } from '../conversation/conversation.js';
import { answerTo, type CheckAnswer, type CheckRequest, notStopped } from './direct-check.js';
import type { MemoryParts } from './parts.js';
import { type Report, referenceIn, verdictIn } from './report.js';
import { nameIn } from './turns.js';

export async function recall(
  parts: MemoryParts,
  input: string,
  given?: string,
): Promise<{ advice: string; lessons: string[] }> {
  const { conversations, adviser, keep } = parts;
  const id = nameIn(given);
  const note = await safely(parts, async () => {
    if (typeof input !== 'string') throw new UsageError("`recall` needs the user's message, as a string.");
    const conversation = id === undefined ? new Conversation() : await conversations.named(id);
    // With no conversation nothing is recorded, so nothing may be withheld or tried out.
    const own = id === undefined ? { ...adviser, holdout: 0 } : adviser;
    const [note] = (await notesFor(conversation, [input], own)).notes;
    if (id !== undefined) keep(conversation);
    return note?.shadow || adviser.shadow ? undefined : note;
  });
  return { advice: note?.text ?? '', lessons: note?.exposures.map(({ lesson }) => lesson) ?? [] };
}

export function record(parts: MemoryParts, given: string, messages: object): Promise<void> {
  const { conversations, keep } = parts;
  return safely(parts, async () => {
    const id = nameIn(given);
    if (id === undefined) throw new UsageError("`record` needs the conversation's id as its first argument.");
    const { prompt, tools, model, user } = exchangeOf(messages as JsonObject, undefined);
    const steps = stepsOf(prompt);
    const conversation = await conversations.named(id, steps);
    conversation.add(steps, [], { tools, model, user });
    const held = conversations.hold(conversation);
    keep(held);
  });
}

export async function check(parts: MemoryParts, request: CheckRequest): Promise<CheckAnswer> {
  return (await safely(parts, () => answerTo(parts, request ?? {}))) ?? notStopped();
}

export async function report(parts: MemoryParts, given: string, outcome: Report): Promise<boolean> {
  const { isOff, open, waitMs, warnings, recorder, conversations } = parts;
  if (isOff || !open.hasStore) return false;
  const id = nameIn(given);
  if (id === undefined) {
    warnings.warn("`report` needs the conversation's id as its first argument. This outcome was not stored.");
    return false;
  }
  const verdict = verdictIn(outcome, warnings.warn);
  if (verdict) recorder.report(id, verdict, referenceIn(outcome, warnings.warn));
  conversations.settle(id);
  if (verdict === undefined || recorder.isFailing) return false;
  return inTime(Math.min(waitMs, 1000), recorder.flush());
}

/** An error becomes a warning, so that it never reaches the host. */
async function safely<Result>(
  { isOff, warnings }: MemoryParts,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  if (isOff) return undefined;
  try {
    return await work();
  } catch (error) {
    warnings.of('request')(error);
    return undefined;
  }
}

function inTime(ms: number, done: Promise<boolean>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void done.then(resolve).then(() => clearTimeout(timer));
  });
}
