import { setTimeout as sleep } from 'node:timers/promises';
import { BudgetExceeded, UsageError } from '../core/errors.js';
import type { Caps, Charge, Ledger } from '../core/job.js';
import type { Usage } from '../core/message.js';
import type { Model, Reply } from '../core/model.js';
import { requestTokens } from './fit.js';
import { costOf, type Price } from './price.js';

/** Any model may turn out to reason first. Near the cap it gets less room to, and at last none. */
const thinkingRooms = [16_384, 4096, 1024, 0];
/** Nothing tells this process when a call ends in another. */
const lookAgainMs = 250;

/** Returns a wrapper for each model that shares the budget. The most that a call can use is reserved before it. */
export function capped(ledger: Ledger, caps: Caps): (model: Model, role: string, price?: Price) => Model {
  const spend = spender(ledger, caps);
  return (model, role, price) => {
    expectPrice(model, caps, price);
    const chargeFor = (usage: Usage): Charge => ({ ...usage, role, cost: costOf(usage, price) });
    return {
      ...model,
      async generate(request, scope) {
        const most = { inputTokens: requestTokens(request), outputTokens: request.maxTokens };
        for (const maxThinkingTokens of thinkingRooms) {
          const reserved = chargeFor({ ...most, outputTokens: most.outputTokens + maxThinkingTokens });
          const reply = await spend(reserved, scope.signal, async () => {
            const { usage = most, ...rest } = await model.generate({ ...request, maxThinkingTokens }, scope);
            return { reply: { ...rest, usage }, charge: chargeFor(usage) };
          });
          if (reply) return reply;
        }
        throw new BudgetExceeded(exceeded(caps));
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

type Call = () => Promise<{ reply: Reply; charge: Charge }>;
type Spend = (reserved: Charge, signal: AbortSignal, call: Call) => Promise<Reply | undefined>;

/** Makes the call if its reservation fits, now or once the calls in flight have given back what they did not use. */
function spender(ledger: Ledger, caps: Caps): Spend {
  const inFlight = new Set<Promise<unknown>>();

  async function settling(reservation: string, call: Call): Promise<Reply> {
    let result: Awaited<ReturnType<Call>> | undefined;
    try {
      result = await call();
      return result.reply;
    } finally {
      await ledger.settle(reservation, result?.charge);
    }
  }

  return async (reserved, signal, call) => {
    for (;;) {
      const reservation = await ledger.reserve(reserved, caps);
      if (reservation) {
        const reply = settling(reservation, call);
        const ended: Promise<unknown> = reply.catch(() => {}).finally(() => inFlight.delete(ended));
        inFlight.add(ended);
        return reply;
      }
      if (!(await ledger.hasRoom(reserved, caps))) return undefined;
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
