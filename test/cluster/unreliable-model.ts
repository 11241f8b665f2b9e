import { servedModel } from '../support/cli.js';
import type { Body, ServerReply } from '../support/model-server.js';
import { clerk } from './office.js';

export const faults: readonly ServerReply[] = [
  'stall',
  { status: 429, headers: { 'retry-after': '1' } },
  { status: 500 },
  { status: 200, body: '<html>\u0000garbage' },
  'cut',
  'drop',
];

/**
 * Gives each fault once, to requests that it has not seen before. Past `open` tokens it turns every request
 * away, which keeps a job where it is for as long as a test needs. While `delay` is pending, it holds its answers.
 */
export async function unreliableModel(faultsLeft: ServerReply[] = []) {
  const state = {
    open: Infinity,
    delay: undefined as Promise<unknown> | undefined,
    answered: [] as string[],
    waiting: new Set<string>(),
    tokens: 0,
    toolCalls: 0,
    faultsLeft,
  };
  const seen = new Set<string>();
  const { flags } = await servedModel(async (body: Body) => {
    const [request, reply] = [JSON.stringify(body), await clerk(body)];
    const isNew = !seen.has(request);
    seen.add(request);
    if (state.tokens >= state.open) {
      state.waiting.add(request);
      return { status: 503, headers: { 'retry-after-ms': '500' } };
    }
    const fault = isNew && seen.size % 2 === 0 ? faultsLeft.shift() : undefined;
    if (fault) return fault;
    state.answered.push(request);
    state.tokens += 10 + body.max_tokens;
    state.toolCalls += 'calls' in reply ? 1 : 0;
    await state.delay;
    return reply;
  });
  return Object.assign(state, { flags });
}
