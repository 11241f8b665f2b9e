import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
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
import { Refusal } from './http.js';
import { type Answer, jsonAnswer, type Upstream } from './upstream.js';

export type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  body: Buffer,
) => Promise<void>;

const hopByHop = /^(?:connection|keep-alive|proxy-\w+|te|trailer|transfer-encoding|upgrade)$/;
const ours = /^(?:host|content-length|expect|x-unrepeat-(?:conversation|token))$/;

function without(headers: IncomingHttpHeaders, ...kinds: RegExp[]): IncomingHttpHeaders {
  const kept: IncomingHttpHeaders = {};
  for (const name in headers) if (!kinds.some((kind) => kind.test(name))) kept[name] = headers[name];
  return kept;
}

/** Passes every call under `/v1` on, and its answer back, byte for byte. A model's call also gets advice, and is recorded. */
export function proxy(memory: Memory, upstream: Upstream): Handler {
  return async (request, response, { pathname, search: query }, body) => {
    const { method = 'GET', headers: given } = request;
    const path = pathname.replace(/^(?:\/v1){1,2}(?=\/)/, ''); // Anthropic's clients add one of their own.
    const isOurs =
      memory.mode !== 'off' && isModelCall(method, path) && !given[ownCallHeader] && isUtf8(body);
    const turn = isOurs
      ? await wireTurn(memory, body.toString(), conversationNamed(given[conversationHeader]?.toString()))
      : undefined;
    if (response.destroyed) return turn?.end();

    const headers = without(given, hopByHop, ours);
    if (turn) headers['accept-encoding'] = 'identity';
    let cancel = (): void => {};
    response.on('close', () => {
      if (!response.writableFinished) cancel();
      turn?.end();
    });
    function send(advised?: string): Promise<Answer> {
      const sent = upstream({ method, path, query, headers, body: advised ? Buffer.from(advised) : body });
      cancel = sent.cancel;
      return sent.answer;
    }
    const { status, headers: answered, body: reply } = await reviewed(turn, await send(turn?.body), send);

    response.writeHead(status, { ...without(answered, hopByHop), ...turn?.headers() });
    if (turn && status < 300) reply.on('data', turn.see).on('end', () => turn.end(true));
    else turn?.end();
    // The client must see a reply that broke off as one, and not as a short one.
    reply.on('error', () => response.destroy()).pipe(response);
  };
}

async function reviewed(
  turn: WireTurn | undefined,
  answer: Answer,
  send: (body: string) => Promise<Answer>,
): Promise<Answer> {
  if (!turn?.review || answer.status >= 300) return answer;
  const whole = await buffer(answer.body).catch(({ message }: Error) => {
    throw new Refusal(502, `The upstream's reply broke off (${message}). Send the request again.`);
  });
  try {
    const again = await turn.review(whole.toString());
    return again ? reviewed(turn, await send(again), send) : { ...answer, body: Readable.from([whole]) };
  } catch (error) {
    if (error instanceof CallDeclined) return jsonAnswer(403, declinedBody(error));
    throw error;
  }
}
