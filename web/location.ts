import { useMemo, useSyncExternalStore } from 'react';

export type Query = Readonly<Record<string, string | undefined>>;

/** A view's address is all in the fragment, so it is the same from the server and in a report's file. */
export interface PageAddress {
  path: readonly string[];
  query: Query;
}

export function queryText(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

export const hrefOf = (path: readonly (string | undefined)[], query?: object): string =>
  `#/${path.flatMap((part) => (part ? encodeURIComponent(part) : [])).join('/')}${queryText(query)}`;

export function placeOf(hash: string): PageAddress {
  const [, path = '', query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  // This decoder takes a stray % as it is, where `decodeURIComponent` throws.
  const decoded = (part: string): string => new URLSearchParams(`part=${part}`).get('part') ?? '';
  return {
    path: path.split('/').filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export function usePlace(): PageAddress {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => placeOf(hash), [hash]);
}

export const go = (href: string): void => location.assign(href);

/** Leaves no entry in the history. */
export function replace(href: string): void {
  history.replaceState(null, '', href);
  dispatchEvent(new Event('hashchange'));
}

export function setQuery(change: Query): void {
  const { path, query } = placeOf(location.hash);
  replace(hrefOf(path, { ...query, ...change }));
}
