import { chat } from './chat.js';
import { messages } from './messages.js';
import { responses } from './responses.js';

/** By the route under `/v1`. */
export const replyForms = new Map([
  ['/chat/completions', chat],
  ['/responses', responses],
  ['/messages', messages],
]);
