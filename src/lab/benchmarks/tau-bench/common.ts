import { valueOfExpression } from './arithmetic.js';
import { inCents, type Operation, operationsOver, text } from './operation.js';

const { reading, writing } = operationsOver<{ users: unknown }>();

/** The call that ends a conversation. */
export const transfer = 'transfer_to_human_agents';

/** The tools that both domains have. */
export const common: Record<string, Operation> = {
  calculate: reading({ expression: text }, (_, { expression }) => inCents(valueOfExpression(expression))),
  get_user_details: reading({ user_id: text }, ({ users }, { user_id }) => users.get(user_id)),
  think: reading({ thought: text }, () => ''),
  [transfer]: writing({ summary: text }, () => 'The customer has been handed over.'),
};
