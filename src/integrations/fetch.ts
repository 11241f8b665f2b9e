import type { Memory } from '../app/memory/index.js';
import { ownCallHeader } from '../core/model.js';
import { CallDeclined } from '../live/watch/guards.js';
import { conversationHeader, conversationNamed, declinedBody, isModelCall, type WireTurn, wireTurn } from '../live/wire.js';
import { type AttachOptions, conversationIn, during } from './attachment.js';
import { watched } from './streams.js';

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A `fetch` for the OpenAI and Anthropic SDKs, and any other client of chat completions, Responses or Messages. */
export function recallFetch(memory: Memory, options: AttachOptions & { fetch?: Fetch } = {}): Fetch {
  const { fetch: send = (input, init) => fetch(input, init) } = options;

  return async (input, init) => {
    const request = input instanceof Request ? input : undefined;
    const headers = new Headers(init?.headers ?? request?.headers);
    const conversation = conversationNamed(headers.get(conversationHeader)) ?? conversationIn(options);
    const unchanged = headers.has(conversationHeader) ? { ...init, headers } : init;
    headers.delete(conversationHeader);

    const [path = ''] = `${request?.url ?? input}`.split(/[?#]/);
    const isOurs =
      memory.mode !== 'off' &&
      isModelCall(init?.method ?? request?.method ?? '', path) &&
      !headers.has(ownCallHeader);
    const body = isOurs ? (init?.body ?? (await request?.clone().text())) : undefined;
    const turn = typeof body === 'string' ? await wireTurn(memory, body, conversation) : undefined;
    if (!turn) return send(input, unchanged);
    if (turn.review) (init?.signal ?? request?.signal)?.addEventListener('abort', () => turn.end(), { once: true });

    const sendWith = (advised?: string): Promise<Response> => {
      if (advised) headers.delete('content-length');
      return send(input, advised ? { ...init, headers, body: advised } : unchanged);
    };
    const response = await during(turn, async () => reviewed(turn, await sendWith(turn.body), sendWith));
    if (!response.ok || !(response.body instanceof ReadableStream)) {
      turn.end();
      return response;
    }
    const passed = new Response(watched(response.body, turn.see, turn.end), response);
    for (const [name, value] of Object.entries(turn.headers())) passed.headers.set(name, value);
    return Object.defineProperty(passed, 'url', { value: response.url });
  };
}

async function reviewed(turn: WireTurn, response: Response, send: (body: string) => Promise<Response>): Promise<Response> {
  if (!turn.review || !response.ok) return response;
  try {
    const again = await turn.review(await response.clone().text());
    return again ? reviewed(turn, await send(again), send) : response;
  } catch (error) {
    if (error instanceof CallDeclined) return Response.json(declinedBody(error), { status: 403 });
    throw error;
  }
}
