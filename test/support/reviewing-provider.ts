import { toScope } from '../../src/core/scope.js';
import { levelOf, reviewer } from '../unit/learn/model/reviewer.js';
import { servedModel } from './cli.js';
import type { Body, ServerReply } from './model-server.js';

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('');

export const requestIn = ({ messages }: Body) => ({
  messages: messages.map(({ role, content }) => ({ role, text: textOf(content) })),
  maxTokens: 99,
});

/** The reply of the scripted `reviewer` to a chat completion's body. */
export const reviewOf = async (body: Body, answers = {}) =>
  (await reviewer(answers).generate(requestIn(body), toScope())).text;

/** The `reviewer` behind a provider's API, with the flags that give it to a server. `instead` may hold a call back, or answer it. */
export async function reviewingProvider(
  answers = {},
  instead: (
    level: string | undefined,
    body: Body,
  ) => Promise<ServerReply | undefined> | ServerReply | undefined = () => undefined,
) {
  const served = await servedModel(
    async (body) => (await instead(levelOf(requestIn(body)), body)) ?? reviewOf(body, answers),
  );
  const levels = () => served.requests.map((body) => levelOf(requestIn(body)));
  return {
    ...served,
    levels,
    flags: [...served.flags, '--context-size', '128000', '--price', '1,4', '--max-cost', '5'],
  };
}
