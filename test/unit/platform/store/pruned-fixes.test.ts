import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { prune } from '../../../../src/browse/upkeep/index.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { traceOf } from '../../learn/runs.js';

it("erases a pruned run's own words from a type's fix, and from the cause of another run", async () => {
  const location = join(scratch(), 'store.db');
  const store = await scratchStore({ location });
  const [gone, kept] = await store.traces.add(
    ['I am Okafor. Refund me.', 'Refund me.'].map((request) => traceOf({ request, made: [] })),
  );
  const text = 'Refund Okafor.';
  const fix = { kind: 'prompt', reason: text, prompt: { before: text, after: text }, tool: text, runs: 1 };
  await store.taxonomy.revise(() => ({
    action: 'learn',
    types: [{ id: 'late', name: 'Late', definition: 'Too late.', author: 'model', fix }],
  }));
  const faults = [{ step: 2, type: 'late', reason: 'Late.', pattern: text }];
  await store.taxonomy.saveDiagnoses([{ trajectory: kept.id, author: 'model', faults }]);
  await prune(store, { trajectories: [gone.id] });
  expect(await store.taxonomy.types()).toMatchObject([{ fix: { tool: expect.stringContaining('Refund') } }]);
  await store.close();
  expect(readFileSync(location, 'latin1').match(/okafor/gi)).toBeNull();
});
