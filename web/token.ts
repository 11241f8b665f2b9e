import { placeOf, setQuery } from './location.js';
import { recalled, remember } from './remembered.js';

export const keptToken = (): string | undefined => recalled('sessionStorage', 'token');

export const keepToken = (token: string): void => remember('sessionStorage', 'token', token);

/** Keeps the token of an address that `serve` printed. It leaves the address, which can then be shared. */
export function takeTokenFromAddress(): boolean {
  const { token } = placeOf(location.hash).query;
  if (!token) return false;
  keepToken(token);
  setQuery({ token: undefined });
  return true;
}
