import { createRequire } from 'node:module';
import type { ModelPrice, PriceCalculation } from '@pydantic/genai-prices';

/** The table's entry for `provider:name`. Only a provider's own models are looked up, since a server may call any model anything. */
function entryOf(model: string): PriceCalculation | undefined {
  const [, providerId, id] = /^(openai|anthropic|google):\s*(.+)$/.exec(model) ?? [];
  if (!id) return undefined;
  // The table is large, and is read offline.
  const table: typeof import('@pydantic/genai-prices') = createRequire(import.meta.url)(
    '@pydantic/genai-prices',
  );
  return table.calcPrice({}, id, { providerId }) ?? undefined;
}

/** From GPT-5 on, this much of a large window is for output alone. */
const openaiOutputTokens = 128_000;

export function knownContextSize(model: string): number | undefined {
  const window = entryOf(model)?.model.context_window;
  const isSplit = window && window > 2 * openaiOutputTokens && /^openai:gpt-[5-9]/.test(model);
  return isSplit ? window - openaiOutputTokens : window;
}

/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  /** Left out, these cost as much as other input. */
  cacheRead?: number;
  cacheWrite?: number;
}

/** Rates for each length of prompt, shortest first. Each holds for a prompt of more than `above` tokens. */
export function knownRates(model: string): (Rates & { above: number })[] {
  const prices = entryOf(model)?.model_price;
  const input = prices?.input_mtok;
  if (!prices || input === undefined) return [];
  const starts = typeof input === 'number' ? [] : input.tiers.map(({ start }) => start);
  return [0, ...starts].map((above) => ({
    above,
    input: rateAbove(input, above) ?? 0,
    output: rateAbove(prices.output_mtok, above) ?? 0,
    cacheRead: rateAbove(prices.cache_read_mtok, above),
    cacheWrite: rateAbove(prices.cache_write_mtok, above),
  }));
}

function rateAbove(rate: ModelPrice[string], tokens: number): number | undefined {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast(({ start }) => start <= tokens)?.price ?? rate.base;
}
