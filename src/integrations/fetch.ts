import type { Memory } from '../app/memory/index.js';
import { ownCallHeader } from '../core/model.js';
import { CallDeclined } from '../live/watch/guards.js';
import {
  conversationHeader,
  conversationNamed,
  declinedBody,
  isModelCall,
  type WireTurn,
  wireTurn,
} from '../live/wire.js';
import { type AttachOptions, conversationIn, during, expectMemory } from './attachment.js';
import { watched } from './streams.js';

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A `fetch` for the OpenAI and Anthropic SDKs, and any other client of chat completions, Responses or Messages. */
export function recallFetch(memory: Memory, options: AttachOptions & { fetch?: Fetch } = {}): Fetch {
  expectMemory(memory, 'recallFetch');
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
      !headers.has(ownCallHeader) &&
      !isSigned(headers);
    const body = isOurs ? await textOf(init?.body, request) : undefined;
    const turn = body === undefined ? undefined : await wireTurn(memory, body, conversation);
    if (!turn) return send(input, unchanged);

    const sendWith = (advised?: string): Promise<Response> => {
      if (advised) headers.delete('content-length');
      return send(input, advised ? { ...init, headers, body: advised } : unchanged);
    };
    const response = await during(turn, async () =>
      reviewed(turn, await sendWith(turn.body), sendWith, init?.signal ?? request?.signal),
    );
    if (!response.ok || !(response.body instanceof ReadableStream)) {
      turn.end();
      return response;
    }
    const passed = new Response(watched(response.body, turn.see, turn.end), response);
    for (const [name, value] of Object.entries(turn.headers())) passed.headers.set(name, value);
    return Object.defineProperty(passed, 'url', { value: response.url });
  };
}

async function reviewed(
  turn: WireTurn,
  response: Response,
  send: (body: string) => Promise<Response>,
  signal?: AbortSignal,
): Promise<Response> {
  if (!turn.review || !response.ok) return response;
  try {
    const again = await turn.review(await response.clone().text(), signal);
    return again ? reviewed(turn, await send(again), send, signal) : response;
  } catch (error) {
    if (error instanceof CallDeclined)
      return Response.json(declinedBody(error), { status: 403, headers: turn.headers() });
    throw error;
  }
}

/** A stream can be read only once, so it is left alone. */
async function textOf(body: RequestInit['body'], request?: Request): Promise<string | undefined> {
  if (body == null) return request?.clone().text();
  if (typeof body === 'string') return body;
  const isWhole = ArrayBuffer.isView(body) || body instanceof ArrayBuffer || body instanceof Blob;
  return isWhole ? new Response(body).text() : undefined;
}

/** Amazon's signature covers the body, so advice would get the request refused. */
const isSigned = (headers: Headers): boolean => /^AWS4-/.test(headers.get('authorization') ?? '');
