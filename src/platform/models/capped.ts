import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { BudgetExceeded, ContextOverflow, Outage, UsageError } from '../../core/errors.js';
import type { Caps, Charge, Journal, Ledger } from '../../core/job.js';
import type { Usage } from '../../core/message.js';
import type { Model, ModelRequest } from '../../core/model.js';
import { requestTokens } from './fit.js';
import { type Hold, type Holds, holdsIn } from './holds.js';
import { journalKey } from './journalled.js';
import type { RetryScope } from './patient.js';
import { costOfCall, type Price } from './price.js';

/** Any model may turn out to reason first. Near the cap it gets less room to, and at last none. */
const thinkingRooms = [16_384, 4096, 1024, 0];
/** Nothing tells this process when a call ends in another. */
const lookAgainMs = 250;

/** One model's side of a budget. */
interface Budget {
  hasCap: boolean;
  chargeFor(usage: Usage): Charge;
  /** Reserves `most` with the first of these rooms to think that fits. */
  reserveFor(most: Usage, rooms: readonly number[], signal: AbortSignal): Promise<Hold & { settle: Settle }>;
}

/**
 * Returns a wrapper for each model that shares the budget. The most that a call can use is reserved before it.
 * The job's journal keeps what is held for requests in batch files.
 */
export function capped(
  ledger: Ledger,
  caps: Caps,
  journal?: Journal,
): (model: Model, role: string, price?: Price) => Model {
  const hasCap = (caps.maxTokens ?? caps.maxCost) !== undefined;
  const holds = journal && hasCap ? holdsIn(journal) : undefined;
  const reserve = reserver(ledger, async () => holds?.left(caps) ?? caps);
  const deferredCalls = new PQueue({ concurrency: 1 });
  return (model, role, price) => {
    expectPrice(model, caps, price);
    const chargeFor = (usage: Usage): Charge => ({ ...usage, role, cost: costOfCall(usage, price) });
    const writeCostsMore = price?.cacheWrite !== undefined && price.cacheWrite > price.input;
    const reserveFor: Budget['reserveFor'] = async (usage, rooms, signal) => {
      for (const room of rooms) {
        const most = chargeFor({
          ...usage,
          cacheWriteTokens: writeCostsMore ? usage.inputTokens : 0,
          outputTokens: usage.outputTokens + room,
        });
        const settle = await reserve(most, signal);
        if (settle) return { settle, most, room };
      }
      throw new BudgetExceeded(exceeded(caps));
    };
    const budget = { hasCap, chargeFor, reserveFor };
    if (!(model.deferred && holds)) return { ...model, generate: charged(model, budget) };
    const generate = heldUntilAnswered(model, budget, holds, ledger);
    return { ...model, generate: (request, scope) => deferredCalls.add(() => generate(request, scope)) };
  };
}

const mostOf = (request: ModelRequest): Usage => ({
  inputTokens: requestTokens(request),
  outputTokens: request.maxTokens,
});

function charged(model: Model, { hasCap, chargeFor, reserveFor }: Budget): Model['generate'] {
  // A provider bills a reply that we stopped waiting for, so that try is charged like a reply with no usage.
  const mayBeBilled = (error: unknown): boolean =>
    hasCap && error instanceof Outage && error.kind === 'timeout';
  return async (request, scope) => {
    const most = mostOf(request);
    let { settle, room } = await reserveFor(most, thinkingRooms, scope.signal);
    const retrying: RetryScope = {
      ...scope,
      async beforeRetry(outage) {
        if (!mayBeBilled(outage)) return;
        await settle(chargeFor(most));
        ({ settle } = await reserveFor(most, [room], scope.signal));
      },
    };
    let charge: Charge | undefined;
    try {
      const { usage = most, ...rest } = await model.generate(
        { ...request, maxThinkingTokens: room },
        retrying,
      );
      charge = chargeFor(usage);
      return { ...rest, usage };
    } catch (error) {
      if (mayBeBilled(error)) charge = chargeFor(most);
      throw error;
    } finally {
      await settle(charge);
    }
  };
}

/** The hold is made before the request is written, and stays for as long as it waits. */
function heldUntilAnswered(model: Model, budget: Budget, holds: Holds, ledger: Ledger): Model['generate'] {
  async function newHold(key: string, request: ModelRequest, signal: AbortSignal): Promise<Hold> {
    const { settle, ...hold } = await budget.reserveFor(mostOf(request), thinkingRooms, signal);
    await holds.add(key, hold).finally(settle);
    return hold;
  }

  return async (request, scope) => {
    const key = journalKey('hold', model.name, request.messages, request.schema, request.tools);
    const hold = (await holds.find(key)) ?? (await newHold(key, request, scope.signal));
    const { usage = mostOf(request), ...rest } = await model
      .generate({ ...request, maxThinkingTokens: hold.room }, scope)
      .catch(async (error: unknown) => {
        if (error instanceof ContextOverflow) await holds.release(key, hold);
        throw error;
      });
    const charge = budget.chargeFor(usage);
    // The hold has made room for it, so no cap applies.
    await ledger.settle(`${await ledger.reserve(charge, {})}`, charge);
    await holds.release(key, hold);
    return { ...rest, usage };
  };
}

export function expectPrice({ name }: Model, { maxCost }: Caps, price?: Price): void {
  if (maxCost === undefined || price) return;
  const naming = name === 'batch' ? 'Name its model with --batch-model, add' : 'Add';
  throw new UsageError(
    `A cost cap needs the price of ${name}. ${naming} --price INPUT,OUTPUT in dollars for a million tokens, or cap with --max-tokens.`,
  );
}

/** Ends a reservation, with what was used if anything was. Ending it again with nothing does no harm. */
type Settle = (charge?: Charge) => Promise<void>;
type Reserve = (most: Charge, signal: AbortSignal) => Promise<Settle | undefined>;

/** Reserves what fits, now or once the calls in flight have given back what they did not use. */
function reserver(ledger: Ledger, capsLeft: () => Promise<Caps>): Reserve {
  const inFlight = new Set<Promise<void>>();

  function held(reservation: string): Settle {
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => (end = resolve));
    inFlight.add(ended);
    return (charge) =>
      ledger.settle(reservation, charge).finally(() => {
        inFlight.delete(ended);
        end();
      });
  }

  return async (most, signal) => {
    for (;;) {
      const caps = await capsLeft();
      const reservation = await ledger.reserve(most, caps);
      if (reservation) return held(reservation);
      if (!(await ledger.hasRoom(most, caps))) return undefined;
      await Promise.race([...inFlight, sleep(lookAgainMs)]);
      signal.throwIfAborted();
    }
  };
}

function exceeded({ maxTokens, maxCost }: Caps): string {
  const caps = [
    maxTokens !== undefined && `--max-tokens ${maxTokens}`,
    maxCost !== undefined && `--max-cost ${maxCost}`,
  ];
  return `The next call could exceed ${caps.filter(Boolean).join(' or ')}. Run the same command with a higher cap to resume.`;
}
