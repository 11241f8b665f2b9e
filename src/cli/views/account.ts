import type { Account } from '../../platform/jobs/account.js';
import { counted, dollars, table, whole } from './text.js';

export function accountView(account: Account): string {
  return table(
    Object.entries(account).map(([role, { calls, inputTokens, outputTokens, cost }]) => [
      role,
      counted(calls, 'call'),
      `${counted(inputTokens, 'token')} in`,
      `${whole(outputTokens)} out`,
      cost ? dollars(cost) : '',
    ]),
  );
}
