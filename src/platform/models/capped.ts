import { setTimeout as sleep } from 'node:timers/promises';
import { BudgetExceeded, Outage, UsageError } from '../../core/errors.js';
import type { Caps, Charge, Ledger } from '../../core/job.js';
import type { Usage } from '../../core/message.js';
import type { Model } from '../../core/model.js';
import { requestTokens } from './fit.js';
import type { RetryScope } from './patient.js';
import { costOf, type Price } from './price.js';

/** Any model may turn out to reason first. Near the cap it gets less room to, and at last none. */
const thinkingRooms = [16_384, 4096, 1024, 0];
/** Nothing tells this process when a call ends in another. */
const lookAgainMs = 250;

/** Returns a wrapper for each model that shares the budget. The most that a call can use is reserved before it. */
export function capped(ledger: Ledger, caps: Caps): (model: Model, role: string, price?: Price) => Model {
  const reserve = reserver(ledger, caps);
  const hasCap = (caps.maxTokens ?? caps.maxCost) !== undefined;
  return (model, role, price) => {
    expectPrice(model, caps, price);
    const chargeFor = (usage: Usage): Charge => ({ ...usage, role, cost: costOf(usage, price) });

    async function reserveFor(most: Usage, rooms: readonly number[], signal: AbortSignal) {
      for (const room of rooms) {
        const settle = await reserve(chargeFor({ ...most, outputTokens: most.outputTokens + room }), signal);
        if (settle) return { settle, room };
      }
      throw new BudgetExceeded(exceeded(caps));
    }

    return {
      ...model,
      async generate(request, scope) {
        const most = { inputTokens: requestTokens(request), outputTokens: request.maxTokens };
        let { settle, room } = await reserveFor(most, thinkingRooms, scope.signal);
        // A provider bills a reply that we stopped waiting for, so that try is charged like a reply with no usage.
        const mayBeBilled = (error: unknown): boolean =>
          hasCap && error instanceof Outage && error.kind === 'timeout';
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
      },
    };
  };
}

export function expectPrice({ name }: Model, { maxCost }: Caps, price?: Price): void {
  if (maxCost === undefined || price) return;
  throw new UsageError(
    `A cost cap needs the price of ${name}. Add --price INPUT,OUTPUT in dollars for a million tokens, or cap with --max-tokens.`,
  );
}

/** Ends a reservation, with what was used if anything was. Ending it again with nothing does no harm. */
type Settle = (charge?: Charge) => Promise<void>;
type Reserve = (most: Charge, signal: AbortSignal) => Promise<Settle | undefined>;

/** Reserves what fits, now or once the calls in flight have given back what they did not use. */
function reserver(ledger: Ledger, caps: Caps): Reserve {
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
  return `The next call could pass ${caps.filter(Boolean).join(' or ')}. Run the same command with a higher cap to go on from here.`;
}
