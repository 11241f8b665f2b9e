import { UsageError } from '../../../core/errors.js';

export interface Address {
  /** For the driver. */
  url: string;
  /** For messages, with no password. */
  name: string;
  /** Safe to put in a statement. */
  schema: string;
}

export function addressOf(location: string): Address {
  const url = URL.parse(location) ?? bySocket(location);
  if (!url || url.hash) {
    throw new UsageError(
      'The store is not a URL such as postgres://USER:PASSWORD@HOST:5432/DATABASE. In a password, write # as %23, / as %2F and ? as %3F.',
    );
  }
  const named = url.searchParams.get('schema');
  const schema = named ?? 'unrepeat';
  if (!/^(?!pg_)[a-z_][a-z\d_]{0,39}$/.test(schema)) {
    throw new UsageError("The store's schema must be up to 40 lowercase letters, digits and underscores.");
  }
  url.searchParams.delete('schema');
  const name = `postgres://${url.host}${url.pathname}${named ? `?schema=${schema}` : ''}`;
  return { url: url.href, name, schema };
}

/** libpq takes `postgres://USER@/DATABASE?host=/run/postgresql`, which is no URL, since it has a user and no host. */
function bySocket(location: string): URL | null {
  const url = URL.parse(location.replace('@/', '@localhost/'));
  return url?.searchParams.has('host') ? url : null;
}
