import type { Message } from '../../core/message.js';

/** What all of an agent's runs share comes first and apart, so that a prompt cache serves every request. */
export const messagesOf = (instructions: string, setUp: string, text: string): Message[] => [
  { role: 'system', text: instructions },
  { role: 'user', text: setUp, cacheable: true },
  // Some chat templates want the roles to alternate.
  { role: 'assistant', text: 'I have read that.' },
  { role: 'user', text },
];
