import type { Event } from '../../core/events.js';

export interface RoleAccount {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

/** By role. */
export type Account = Record<string, RoleAccount>;

export function accountOf(event: Extract<Event, { type: 'model_called' }>): Account {
  const { inputTokens, outputTokens } = event.usage;
  return { [event.role]: { calls: 1, inputTokens, outputTokens, cost: event.cost } };
}

export function tokensOf(account: Account): number {
  return Object.values(account).reduce((sum, part) => sum + part.inputTokens + part.outputTokens, 0);
}

export function sumAccounts(accounts: readonly Account[]): Account {
  const total: Account = {};
  for (const [role, part] of accounts.flatMap((account) => Object.entries(account))) {
    const sum = total[role] ?? { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };
    total[role] = {
      calls: sum.calls + part.calls,
      inputTokens: sum.inputTokens + part.inputTokens,
      outputTokens: sum.outputTokens + part.outputTokens,
      cost: sum.cost === null || part.cost === null ? null : sum.cost + part.cost,
    };
  }
  return total;
}
