import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { learn } from '../../../../../src/learn/index.js';
import { openBackend } from '../../../../../src/platform/store/open-backend.js';
import { scratch, scratchStore } from '../../../../support/scratch.js';
import { contentsOf } from './contents.js';

const sample = (name: string) => gunzipSync(readFileSync(new URL(name, import.meta.url)));

async function schemaOf(location: string) {
  const { read, close } = await openBackend({ location, blocking: true });
  const { rows } = await sql`select name, sql from sqlite_schema order by name`.execute(read);
  await close();
  return rows;
}

test.each(['format-1'])('a store of %s opens whole, and can be learned from', async (name) => {
  const location = join(scratch({ 'store.db': sample(`${name}.db.gz`) }), 'store.db');
  const expected = JSON.parse(sample(`${name}.json.gz`).toString());
  expect(Object.keys(expected).filter((part) => Object.keys(expected[part]).length === 0)).toEqual([]);
  // A change to an old migration would reach new stores only.
  expect(await schemaOf(location)).toEqual(await schemaOf(':memory:'));
  const store = await scratchStore({ location });
  expect(await contentsOf(store)).toMatchObject(expected);
  expect((await learn(store)).trajectories).toBe(31);
});
