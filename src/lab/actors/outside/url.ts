import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { messageOf, Outage, type OutageKind, UsageError } from '../../../core/errors.js';
import { timerMs } from '../../../core/timer.js';
import { type Exchange, longestReply } from './protocol.js';

export interface UrlOptions {
  /** Sent as a bearer token. */
  token?: string;
  timeoutMs: number;
}

const passing: Record<number, OutageKind> = {
  408: 'timeout',
  429: 'throttled',
  502: 'overloaded',
  503: 'overloaded',
  504: 'timeout',
};

/** Posts the request. It is sent once and follows no redirect, since the agent may act on it. */
export function byUrl(address: string, { token, timeoutMs }: UrlOptions): Exchange {
  if (!URL.canParse(address))
    throw new UsageError('--actor is not a valid URL. Give one such as http://localhost:8000/.');
  const url = new URL(address);

  return async (request, { signal }) => {
    signal.throwIfAborted();
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, timerMs(timeoutMs));
    signal.addEventListener('abort', abort);
    const { status, text } = await post(url, request, token, stop.signal)
      .catch((cause) => {
        signal.throwIfAborted();
        throw stop.signal.aborted
          ? new Outage(
              'timeout',
              `The agent at ${url.origin} did not answer within ${timeoutMs / 1000} s. Raise --timeout.`,
            )
          : new Outage(
              'unreachable',
              `Could not reach the agent at ${url.origin}: ${cause.code ?? messageOf(cause)}. Start it, or check --actor.`,
              { cause },
            );
      })
      .finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
      });

    if (text.length > longestReply) return { crash: 'The agent replied with more than 16 MB.' };
    if (status >= 200 && status < 300) return { reply: text };
    const answered = `The agent answered with status ${status}. ${text.trim().slice(0, 1000)}`.trim();
    if (status === 500) return { crash: answered };
    const kind = passing[status] ?? (status > 500 ? 'overloaded' : undefined);
    throw kind
      ? new Outage(kind, answered)
      : new Outage('rejected', `Check the URL and UNREPEAT_ACTOR_TOKEN. ${answered}`);
  };
}

/** `fetch` gives up after five minutes, and an agent may need more. */
async function post(url: URL, body: string, token: string | undefined, signal: AbortSignal) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    (url.protocol === 'https:' ? https : http)
      .request(url, { method: 'POST', headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(body),
  );
  let text = '';
  for await (const part of response.setEncoding('utf8')) {
    text += part;
    if (text.length > longestReply) break;
  }
  return { status: response.statusCode ?? 0, text };
}
