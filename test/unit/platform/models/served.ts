import { onTestFinished, vi } from 'vitest';
import type { Event } from '../../../../src/core/events.js';
import type { ModelRequest } from '../../../../src/core/model.js';
import { toScope } from '../../../../src/core/scope.js';
import { type ModelOptions, namedModel } from '../../../../src/platform/models/named.js';
import { type Body, type ServerReply, startModelServer } from '../../../support/model-server.js';

export const hello: ModelRequest = { messages: [{ role: 'user', text: 'Hello' }], maxTokens: 100 };

export const failing = (status: number, error: unknown, headers?: Record<string, string>): ServerReply => ({
  status,
  headers,
  body: { error: typeof error === 'string' ? { message: error } : error },
});

/** A named model with every provider's address pointed at one loopback server. The last reply repeats. */
export async function served(
  spec: string,
  replies: ServerReply[] | ((body: Body) => ServerReply),
  options: ModelOptions = {},
) {
  const server = await startModelServer((body, number) =>
    Array.isArray(replies) ? (replies[number - 1] ?? replies.at(-1)!) : replies(body),
  );
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server.close();
  });
  for (const name of ['OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL', 'OLLAMA_HOST']) {
    vi.stubEnv(name, server.url);
  }
  for (const name of ['OPENAI', 'ANTHROPIC', 'GEMINI']) vi.stubEnv(`${name}_API_KEY`, `${name}-secret`);
  vi.stubEnv('UNREPEAT_API_KEY', '');
  const baseUrl = spec.startsWith('compatible') ? server.url : undefined;
  const model = namedModel(spec, { baseUrl, patience: { retries: 0 }, ...options });
  const events: Event[] = [];
  const ask = (request: Partial<ModelRequest> = {}, signal?: AbortSignal) =>
    model.generate({ ...hello, ...request }, toScope({ signal, emit: (event) => events.push(event) }));
  return { ...server, model, ask, events };
}
