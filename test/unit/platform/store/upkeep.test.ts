import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prune, withSubAgents } from '../../../../src/browse/upkeep/index.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { converse, upkeepSuite } from '../../../support/upkeep-suite.js';

const place = () => join(scratch(), 'store.db');

upkeepSuite(place, place);

test('what was pruned cannot be read from the disk', async () => {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, 'store.db') });
  const disk = () =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join();
  await converse(store, 'zebra');
  expect(disk()).toContain('zebra');
  await prune(store, { trajectories: await withSubAgents(store, 'c-zebra') });
  expect(disk().includes('zebra')).toBe(false);
});
