import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openStore } from '../../src/platform/store/open-store.js';

/** A folder that lasts for one test, holding the given files. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'unrepeat-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** A store that lasts for one test. */
export async function scratchStore(options: Parameters<typeof openStore>[0] = {}) {
  const store = await openStore({ location: ':memory:', blocking: true, ...options });
  onTestFinished(() => store.close());
  return store;
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
