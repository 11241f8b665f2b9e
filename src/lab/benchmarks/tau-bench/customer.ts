import { UnusableReply } from '../../../core/errors.js';
import type { Message } from '../../../core/message.js';
import type { Model } from '../../../core/model.js';
import type { User } from '../../../core/scene.js';
import type { Scope } from '../../../core/scope.js';
import { fitMessages } from '../../../platform/models/fit.js';

/** What a customer says on leaving, in the benchmark's recorded runs too. */
export const farewell = '###STOP###';

const maxTokens = 300;

const customerPrompt = (
  instruction: string,
): string => `Play a customer in a text chat with a company's support agent. This is who you are and what you want:

${instruction}

Write only the customer's next message, in a sentence or two of your own words.
Bring up one thing at a time, and give a detail when the agent needs it.
You know nothing beyond the description above. Asked for anything else, say that you do not have it.
Once all that you wanted has been done or refused for good, and not before, write ${farewell} and nothing else.`;

const greeting = 'Hello, this is customer support. What can I do for you?';

/** In the customer's own exchange with its model the roles are swapped: the agent speaks as the user. */
const start = (instruction: string): Message[] => [
  { role: 'system', text: customerPrompt(instruction) },
  { role: 'user', text: greeting },
];

export async function openingOf(model: Model, instruction: string, scope: Scope): Promise<string> {
  return (await say(model, start(instruction), scope)).replaceAll(farewell, '').trim() || 'Hello.';
}

/** A customer who has said `opening`. Only their model sees the instruction. */
export function customer(model: Model, instruction: string, opening: string): User {
  const messages: Message[] = [...start(instruction), { role: 'assistant', text: opening }];
  return {
    async answer(reply, scope) {
      messages.push({ role: 'user', text: reply || '…' });
      const text = (await say(model, messages, scope)) || '…';
      messages.push({ role: 'assistant', text });
      return text.includes(farewell) ? undefined : text;
    },
  };
}

/** A customer who will not play says nothing about the agent, so that throws. */
async function say(model: Model, messages: readonly Message[], scope: Scope): Promise<string> {
  const request = { messages: fitMessages(messages, model.contextSize - maxTokens), maxTokens };
  const { text, finish } = await model.generate(request, scope);
  if (finish !== 'refusal') return text.trim();
  throw new UnusableReply(
    'refusal',
    `${model.name} refused to play the customer. Name another with --user-model.`,
  );
}
