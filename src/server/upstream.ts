import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { UsageError } from '../core/errors.js';
import { Refusal } from './http.js';

export interface Call {
  method: string;
  /** What follows `/v1`, and the query with its `?`. */
  path: string;
  query: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

export const textAnswer = (status: number, type: string, text: string): Answer => ({
  status,
  headers: { 'content-type': type },
  body: Readable.from([Buffer.from(text)]),
});

export const jsonAnswer = (status: number, value: unknown): Answer =>
  textAnswer(status, 'application/json', JSON.stringify(value));

/** Where the proxy sends its calls. It never retries, since the client does. */
export type Upstream = (call: Call) => { answer: Promise<Answer>; cancel(): void };

export function upstreamAt(given: string): Upstream {
  const base = URL.canParse(given) ? new URL(given) : undefined;
  if (!base || !/^https?:$/.test(base.protocol))
    throw new UsageError('--upstream is a base URL, such as https://api.openai.com/v1, or local.');
  if (base.username || base.password || base.search)
    throw new UsageError(
      '--upstream takes no password or query. The client sends its own key, and the proxy passes it on.',
    );
  const client = base.protocol === 'https:' ? https : http;
  const agent = new client.Agent({ keepAlive: true, timeout: 4000 }); // Idle sockets close before a server's usual 5 s.
  const root = base.pathname.replace(/\/+$/, '') || '/v1';

  return ({ method, path, query, headers, body }) => {
    const length = body.length > 0 || method === 'POST' ? { 'content-length': body.length } : {};
    const request = client.request(base, {
      agent,
      method,
      path: root + path + query,
      headers: { ...headers, ...length },
    });
    const answer = new Promise<Answer>((resolve, reject) => {
      request.on('response', (response) =>
        resolve({ status: response.statusCode ?? 502, headers: response.headers, body: response }),
      );
      request.on('error', ({ code, message }: NodeJS.ErrnoException) =>
        reject(
          new Refusal(
            502,
            `unrepeat could not reach ${base.origin} (${code ?? message}). Try again, or check its --upstream.`,
          ),
        ),
      );
    });
    request.end(body);
    return {
      answer,
      cancel: () => {
        request.destroy();
      },
    };
  };
}
