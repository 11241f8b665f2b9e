import { unescape as percentDecoded } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Outage, UnrepeatError, UsageError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Scope } from '../../core/scope.js';
import { clipped } from '../../core/text.js';
import { outboundFetch } from '../../platform/network/outbound.js';
import { parseJson } from '../../platform/parsing/json-text.js';
import { retryAfterMs } from '../../platform/parsing/retry-after.js';

export interface Endpoint {
  /** The service's name, for messages. */
  title: string;
  url: string;
  /** Every value is treated as a secret. */
  headers: Readonly<Record<string, string | undefined>>;
  /** The variables to check, for messages. */
  settings: { url: string; key: string };
}

export type Query = Readonly<Record<string, string | number | readonly string[] | undefined>>;

/** The server understood the request, and will not or cannot answer it. */
export class Declined extends UnrepeatError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For `catch`: gives nothing where the server has no such thing, or no such route. */
export function ifMissing(error: unknown): undefined {
  if (error instanceof Declined && [404, 405, 501].includes(error.status)) return undefined;
  throw error;
}

export const basicAuthorization = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

const timeoutMs = 120_000;
const longestWaitMs = 600_000;
const mostRetries = { throttled: 10, other: 3 };
const mostRedirects = 5;

/** A JSON API. It waits out rate limits and passing faults, and keeps its keys to its own host. */
export class Api {
  /** With no user or password in it. */
  readonly address: string;
  readonly #endpoint: Endpoint;
  readonly #headers: Record<string, string>;
  readonly #scope: Scope;

  constructor(endpoint: Endpoint, scope: Scope) {
    const url = baseUrlOf(endpoint);
    this.address = url.origin + url.pathname.replace(/\/+$/, '');
    this.#endpoint = endpoint;
    this.#headers = headersOf(endpoint, url);
    this.#scope = scope;
  }

  get(path: string, query: Query = {}): Promise<Json> {
    const pairs = Object.entries(query).flatMap(([name, given]) =>
      [given ?? []].flat().map((value): [string, string] => [name, `${value}`]),
    );
    return this.send('GET', pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path);
  }

  /** A request may be sent more than once, so it must be safe to repeat. */
  async send(method: string, path: string, body?: Json): Promise<Json> {
    const { signal, emit } = this.#scope;
    const { title } = this.#endpoint;
    const retries = { throttled: 0, other: 0 };
    for (;;) {
      try {
        return await this.#once(new URL(this.address + path), { method, body: JSON.stringify(body) });
      } catch (error) {
        signal.throwIfAborted();
        const isFault = error instanceof Declined && error.status >= 500 && error.status !== 501;
        const outage = error instanceof Outage && error.passing ? error : undefined;
        const kind = outage?.kind === 'throttled' ? 'throttled' : 'other';
        const waitMs = outage?.retryAfterMs ?? Math.min(500 * 2 ** retries[kind], 60_000);
        if (!(outage || isFault) || retries[kind]++ >= mostRetries[kind] || waitMs > longestWaitMs)
          throw error;
        if (kind === 'throttled' && waitMs >= 5000)
          emit({
            type: 'notice',
            message: `Waiting ${Math.ceil(waitMs / 1000)} s for ${title}'s rate limit.`,
          });
        await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  async #once(url: URL, request: RequestInit, redirects = 0): Promise<Json> {
    const { title, settings } = this.#endpoint;
    const { response, text } = await this.#exchange(url, request);
    const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (location && URL.canParse(location, url.href)) {
      const next = new URL(location, url);
      if (next.origin === url.origin && redirects < mostRedirects)
        return this.#once(next, request, redirects + 1);
      throw new UnrepeatError(
        `${this.address} redirects to ${next.origin}, and keys are not sent on. If ${title} is there, set ${settings.url} to its address.`,
      );
    }
    if (!response.ok) throw this.#errorOf(response, text, url);
    const value = text ? parseJson(text) : null;
    if (value !== undefined) return value;
    throw new UnrepeatError(
      `${url.origin}${url.pathname} did not answer in JSON. Check that ${settings.url} is the address of ${title}'s API, and that the server is a recent one.`,
    );
  }

  async #exchange(url: URL, request: RequestInit): Promise<{ response: Response; text: string }> {
    const { title, settings } = this.#endpoint;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await outboundFetch(url, {
        ...request,
        headers: { ...(request.body && { 'content-type': 'application/json' }), ...this.#headers },
        redirect: 'manual',
        signal: AbortSignal.any([this.#scope.signal, timeout]),
      });
      return { response, text: await response.text() };
    } catch (error) {
      if (error instanceof UnrepeatError) throw error;
      const { cause = error } = error as Error;
      const reason = this.#quotable(messageOf(cause) || `${(cause as NodeJS.ErrnoException).code}`);
      throw new Outage(
        timeout.aborted ? 'timeout' : 'unreachable',
        `Could not reach ${title} at ${this.address} (${reason}). Check ${settings.url} and the network.`,
      );
    }
  }

  #errorOf({ status, headers }: Response, text: string, url: URL): Error {
    const { title, settings } = this.#endpoint;
    const waitMs = retryAfterMs(Object.fromEntries(headers), '');
    if (status === 401 || status === 403)
      return new Outage(
        'rejected',
        `${title} at ${this.address} refused access (${status}). Check ${settings.key}, and that ${settings.url} names the server or region that they are for.`,
      );
    if (status === 429 || (status === 503 && waitMs !== undefined)) {
      const when = waitMs ? `in ${Math.ceil(waitMs / 60_000)} min` : 'later';
      const message = `${title} is limiting requests. Pull again ${when} to resume.`;
      return new Outage('throttled', message, { retryAfterMs: waitMs });
    }
    const said = text && !text.trimStart().startsWith('<') ? `: ${this.#quotable(text)}` : '';
    const advice =
      status >= 500
        ? 'Pull again later to resume.'
        : `Check that ${settings.url} is the address of its API, and that the server is a recent one.`;
    return new Declined(status, `${title} answered ${status} for ${url.pathname}${said}. ${advice}`);
  }

  /** A server may repeat a key in its complaint. */
  #quotable(text: string): string {
    const secrets = Object.values(this.#headers).flatMap((value) => {
      const [, scheme, token = value] = /^(Basic|Bearer) (.+)$/i.exec(value) ?? [];
      return scheme === 'Basic' ? [token, ...Buffer.from(token, 'base64').toString().split(':')] : token;
    });
    const safe = secrets
      .filter(Boolean)
      .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
    return clipped(safe.replace(/\s+/g, ' ').trim(), 200);
  }
}

/** The value is not quoted back, since it may hold a password. */
function baseUrlOf({ title, url, settings }: Endpoint): URL {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url);
  throw new UsageError(
    `${settings.url} must be the address of the ${title} server, starting with http:// or https://.`,
  );
}

function headersOf({ headers, settings }: Endpoint, { username, password }: URL): Record<string, string> {
  const given = Object.entries(headers).filter((pair): pair is [string, string] => pair[1] !== undefined);
  if (given.some(([name, value]) => !/^[\w-]+$/.test(name) || /[^ -~]/.test(value)))
    throw new UsageError(`${settings.key} contains a line break or another invalid character. Set it again.`);
  const login = username && basicAuthorization(percentDecoded(username), percentDecoded(password));
  return { ...(login && { authorization: login }), ...Object.fromEntries(given) };
}
