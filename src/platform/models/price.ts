import type { Usage } from '../../core/message.js';
import { knownRates, type Rates } from './known-models.js';

/** US dollars for a million tokens. */
export interface Price extends Rates {
  /** The rates of a whole call whose prompt has more than `above` tokens, lowest first. */
  longPrompts?: readonly (Rates & { above: number })[];
}

type Prices = Readonly<Record<string, Price>>;

/** Anthropic charges this many times the price of input for what it puts in its cache. */
const cacheWriteFactor = 1.25;

/** For any number of calls together, and so at the rates of short prompts. */
export function costOf(usage: Usage, rates: Rates | undefined): number | null {
  if (!rates) return null;
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = usage;
  const { input, output, cacheRead = input, cacheWrite = input } = rates;
  const forCache = cachedTokens * (cacheRead - input) + cacheWriteTokens * (cacheWrite - input);
  return (inputTokens * input + Math.max(forCache, -inputTokens * input) + outputTokens * output) / 1e6;
}

export function costOfCall(usage: Usage, price: Price | undefined): number | null {
  return costOf(usage, price?.longPrompts?.findLast(({ above }) => usage.inputTokens > above) ?? price);
}

/** A given price comes before the table's. `*` stands for every model that is not named. */
export function priceOf(model: string, prices: Prices = {}): Price | undefined {
  if (/^(local|ollama):/.test(model)) return prices[model] ?? { input: 0, output: 0 };
  const batched = /^batch:(.+)/.exec(model)?.[1];
  if (batched) return prices[model] ?? halved(prices[batched]) ?? prices['*'] ?? halved(knownPrice(batched));
  const given = prices[model] ?? prices['*'];
  if (given && model.startsWith('anthropic:'))
    return { cacheWrite: given.input * cacheWriteFactor, ...given };
  return given ?? knownPrice(model);
}

function knownPrice(model: string): Price | undefined {
  const [usual, ...longPrompts] = knownRates(model);
  return usual && { ...usual, longPrompts };
}

/** Not every provider halves the price of its cache too, so those tokens count as other input. */
function halved(price: Price | undefined): Price | undefined {
  const half = ({ input, output }: Rates): Rates => ({ input: input / 2, output: output / 2 });
  return (
    price && {
      ...half(price),
      longPrompts: price.longPrompts?.map((rates) => ({ ...half(rates), above: rates.above })),
    }
  );
}
