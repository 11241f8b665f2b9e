import type { Usage } from '../../core/message.js';

/** US dollars for a million tokens. Cached tokens are charged in full, so a cost errs on the high side. */
export interface Price {
  input: number;
  output: number;
}

export function costOf({ inputTokens, outputTokens }: Usage, price: Price | undefined): number | null {
  return price ? (inputTokens * price.input + outputTokens * price.output) / 1e6 : null;
}

/** Providers change their prices, so we keep no table of them. `*` stands for every model that is not named. */
export function priceOf(model: string, prices: Readonly<Record<string, Price>> = {}): Price | undefined {
  return prices[model] ?? (/^(local|ollama):/.test(model) ? { input: 0, output: 0 } : prices['*']);
}
