import { join } from 'node:path';
import type { Store } from '../../src/core/store.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { open, serve } from './browser.js';

/** A server with these flags on a store that `fill` has filled, and a tab at one of its pages. */
export async function stocked(
  address: string,
  fill: (store: Store) => Promise<unknown>,
  flags: string[] = [],
) {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  await fill(store);
  const { url } = await serve(folder, {}, flags);
  const { page, troubles } = await open(url);
  const visit = (to: string) => page.goto(`${url}#/${to}`);
  await visit(address);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const lesson = async (id: string) => (await store.lessons.versions(id)).at(-1)!;
  return { folder, url, store, page, troubles, visit, button, lesson };
}
