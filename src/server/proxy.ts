import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Memory } from '../attach/memory/index.js';
import { CallDeclined } from '../attach/watch/guards.js';
import { type Transport, wireCall } from '../attach/wire/call.js';
import { conversationHeader, conversationNamed, declinedBody, type WireTurn } from '../attach/wire/index.js';
import { replyText } from '../attach/wire/reply-text.js';
import { type Answers, reviewed } from '../attach/wire/review.js';
import { routeKind } from '../attach/wire/routes.js';
import { Refusal, tooLarge } from './http.js';
import { providerPath } from './provider-paths.js';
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

/** Passes every call on, and its answer back, byte for byte. A model's call also gets advice, and is recorded. */
export function proxy(memory: Memory, upstream: Upstream, limit: number): Handler {
  return async (request, response, { pathname, search: query }, body) => {
    const { method = 'GET', headers: given } = request;
    const path = providerPath(pathname);
    const header = (name: string): string | undefined => given[name]?.toString();
    const conversation = conversationNamed(header(conversationHeader));
    const route = routeKind(method, path, () => body.toString());
    const asked = { method, path, header, body: async () => body, limit, conversation };
    const call = await wireCall(memory, route, asked).catch(declined);
    if ('status' in call) return pass(call, response);
    if (call.isTooLarge) throw tooLarge(limit);
    const { turn } = call;
    if (response.destroyed) return turn?.end();

    const headers = without(given, hopByHop, ours);
    if (call.isRead) headers['accept-encoding'] = 'identity';
    let cancel = (): void => {};
    response.on('close', () => {
      if (!response.writableFinished) cancel();
      turn?.end();
    });
    const transport: Transport<Answer> = {
      send(changed) {
        const plain = changed && {
          headers: without(headers, /^content-encoding$/),
          body: Buffer.from(changed),
        };
        const sent = upstream({ method, path, query, headers, body, ...plain });
        cancel = sent.cancel;
        return sent.answer;
      },
      refusalIn: async (answer) => (answer.status === 400 ? textOf(answer) : undefined),
    };
    const send = (changed?: string): Promise<Answer> => call.send(transport, changed);
    const answer = await reviewed(turn, await send(), answersFrom(send)).catch(declined);
    if (turn && memory.adapting.failsClosed && answer.status >= 300 && answer.status < 400) {
      answer.body.destroy();
      throw new Refusal(502, redirected);
    }
    pass(answer, response, turn);
  };
}

const redirected =
  'The upstream answered with a redirect, which would take the client past the approval guards. Give --upstream the final address.';

function pass({ status, headers, body }: Answer, response: ServerResponse, turn?: WireTurn): void {
  response.writeHead(status, { ...without(headers, hopByHop), ...turn?.headers() });
  if (turn && status < 300) body.on('data', turn.see).on('end', () => turn.end(true));
  else turn?.end();
  // The client must see a reply that broke off as one, and not as a short one.
  body.on('error', () => response.destroy()).pipe(response);
}

function brokeOff({ message }: Error): never {
  throw new Refusal(502, `The upstream's reply was cut short (${message}). Send the request again.`);
}

/** Reads the body to its end, and leaves a copy in its place. */
async function textOf(answer: Answer): Promise<string> {
  const whole = await buffer(answer.body).catch(brokeOff);
  answer.body = Readable.from([whole]);
  return replyText(whole);
}

function declined(error: unknown): Answer {
  if (error instanceof CallDeclined) return jsonAnswer(403, declinedBody(error));
  throw error;
}

function answersFrom(send: Answers<Answer>['send']): Answers<Answer> {
  return {
    send,
    textOf,
    isOk: ({ status }) => status < 300,
    isStream: ({ headers }) => `${headers['content-type']}`.startsWith('text/event-stream'),
    open({ status, headers, body }) {
      const chunks = body[Symbol.asyncIterator]();
      return {
        next: () => chunks.next().then(({ value }) => value, brokeOff),
        replaced: (pieces) => ({
          status,
          headers: without(headers, /^content-length$/),
          body: Readable.from(pieces),
        }),
      };
    },
  };
}
