import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { UsageError } from '../core/errors.js';
import { Refusal } from './http.js';

/**
 * Each may do all that the one before it may. An agent has the proxy, OTLP, recall, checks and outcomes.
 * An operator reads and corrects the store. Only a reviewer answers a held call.
 */
const roles = ['agent', 'operator', 'reviewer'] as const;
export type Role = (typeof roles)[number];

export interface Tokens {
  /** What clients must send. Beside a `reviewerToken` it makes them agents, and otherwise operators. */
  token?: string;
  reviewerToken?: string;
}

/** The checks of a request. Each throws a `Refusal`. */
export interface Admission {
  /** The reviewer's token, where calls can be held and the user gave none. It lasts as long as the server. */
  madeToken?: string;
  origin(headers: IncomingHttpHeaders): void;
  /** Takes our tokens out of the headers that it lets by. */
  roleOf(headers: IncomingHttpHeaders): Role;
}

const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A client that calls a provider needs all but the first for that provider's key. */
const carriers = ['x-unrepeat-token', 'authorization', 'x-api-key', 'api-key', 'x-goog-api-key'];
const shortest = 16;

export function admission(host: string, tokens: Tokens, holdsCalls: boolean): Admission {
  checkTokens(host, tokens);
  const { token, reviewerToken } = tokens;
  const madeToken = holdsCalls && reviewerToken === undefined ? randomBytes(24).toString('hex') : undefined;
  const takeClientToken = tokenTaker(token);
  const takeReviewerToken = tokenTaker(reviewerToken ?? madeToken);

  return {
    madeToken,

    origin({ host: named = '', origin }) {
      // A web page can point a name of its own at this machine, but cannot then send ours.
      if (token === undefined && !isLoopback(named.replace(/:\d+$/, '')))
        throw new Refusal(403, 'With no token, this server answers only as localhost or 127.0.0.1.');
      if (origin !== undefined && origin.replace(/^https?:\/\//, '').toLowerCase() !== named.toLowerCase())
        throw new Refusal(403, 'Cross-origin requests to this server are not allowed.');
    },

    roleOf(headers) {
      const isClient = takeClientToken(headers);
      if (takeReviewerToken(headers)) return 'reviewer';
      if (token === undefined) return 'operator';
      if (isClient) return reviewerToken === undefined ? 'operator' : 'agent';
      throw new Refusal(401, "Send this server's token in the header x-unrepeat-token, or as the API key.");
    },
  };
}

export function expectRole(role: Role, needed: Role): void {
  if (roles.indexOf(role) >= roles.indexOf(needed)) return;
  throw new Refusal(
    403,
    needed === 'reviewer'
      ? "Only the reviewer's token can answer a held call. It is UNREPEAT_REVIEWER_TOKEN, or else the token in the UI's address that `serve` printed."
      : "The agent's token reaches only the proxy, OTLP, recall, checks and outcomes. Send UNREPEAT_REVIEWER_TOKEN for this route.",
  );
}

/** The function that it gives removes each header that carries the token, and says whether there was one. */
function tokenTaker(token: string | undefined): (headers: IncomingHttpHeaders) => boolean {
  if (token === undefined) return () => false;
  const wanted = digest(token);
  return (headers) => {
    const carrying = carriers.filter((name) =>
      timingSafeEqual(digest(`${headers[name]}`.replace(/^Bearer +/i, '')), wanted),
    );
    for (const name of carrying) delete headers[name];
    return carrying.length > 0;
  };
}

function checkTokens(host: string, { token, reviewerToken }: Tokens): void {
  if (token === undefined && !isLoopback(host))
    throw new UsageError(
      `Others could reach the server at ${host}, so it needs a token. Set UNREPEAT_TOKEN, or leave out --host.`,
    );
  for (const [name, given] of Object.entries({ 'The token': token, UNREPEAT_REVIEWER_TOKEN: reviewerToken }))
    if (given !== undefined && !(given.length >= shortest && /^[!-~]+$/.test(given)))
      throw new UsageError(
        `${name} must be at least ${shortest} ASCII characters, with no space. \`openssl rand -hex 24\` makes one.`,
      );
  if (token !== undefined && token === reviewerToken)
    throw new UsageError(
      "UNREPEAT_REVIEWER_TOKEN is the same as the agent's token, so the agent could approve its own calls. Make another with `openssl rand -hex 24`.",
    );
}
