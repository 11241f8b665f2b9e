import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { UsageError } from '../core/errors.js';
import { Refusal } from './http.js';

const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A client that calls a provider needs the last two for that provider's key. */
const carriers = ['x-unrepeat-token', 'authorization', 'x-api-key'];
const shortest = 16;

/** The checks of a request. Each throws a `Refusal`. */
export interface Admission {
  origin(headers: IncomingHttpHeaders): void;
  /** Takes our token out of the headers that it lets by. */
  token(headers: IncomingHttpHeaders): void;
}

export function admission(host: string, token: string | undefined): Admission {
  if (token === undefined && !isLoopback(host))
    throw new UsageError(
      `Others could reach the server at ${host}, so it needs a token. Set UNREPEAT_TOKEN, or leave out --host.`,
    );
  if (token !== undefined && !(token.length >= shortest && /^[!-~]+$/.test(token)))
    throw new UsageError(
      `The token must be at least ${shortest} ASCII characters, with no space. \`openssl rand -hex 24\` makes one.`,
    );
  const wanted = token === undefined ? undefined : digest(token);

  return {
    origin({ host: named = '', origin }) {
      // A web page can point a name of its own at this machine, but cannot then send ours.
      if (!wanted && !isLoopback(named.replace(/:\d+$/, '')))
        throw new Refusal(403, 'With no token, this server answers only as localhost or 127.0.0.1.');
      if (origin !== undefined && origin.replace(/^https?:\/\//, '').toLowerCase() !== named.toLowerCase())
        throw new Refusal(403, 'Pages of another origin may not call this server.');
    },

    token(headers) {
      if (!wanted) return;
      const carrying = carriers.filter((name) =>
        timingSafeEqual(digest(`${headers[name]}`.replace(/^Bearer /i, '')), wanted),
      );
      if (carrying.length === 0)
        throw new Refusal(401, "Send this server's token in the header x-unrepeat-token, or as the API key.");
      for (const name of carrying) delete headers[name];
    },
  };
}
