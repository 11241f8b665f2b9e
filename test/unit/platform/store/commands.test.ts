import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pasteable } from '../../../../src/cli/next/step.js';
import { openStore } from '../../../../src/platform/store/open-store.js';
import { unrepeat } from '../../../support/cli.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { converse } from '../../../support/upkeep-suite.js';

test.each([
  'host=db user=app password=hunter2',
  'Server=db;Database=app;Password=hunter2',
  'jdbc:postgresql://db/app?password=hunter2',
  '"postgres://app:hunter2@db/app"',
  'UNREPEAT_STORE=postgres://app:hunter2@db/app',
  'app:hunter2@db/app',
  ' ',
])('the address %j is not taken for the name of a file', async (location) => {
  const error = await openStore({ location }).catch((error) => error);
  expect(error.message).toContain('postgres://HOST/DATABASE');
  expect(error.message).not.toContain('hunter2');
});

test('a config file that merely lies in the folder cannot choose a database server', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'unrepeat.config.json'), '{ "store": "postgres://127.0.0.1/app?schema=Bad" }');
  expect((await unrepeat(folder, ['store', 'agents'])).stderr).toContain('Add --config unrepeat.config.json');
  const named = await unrepeat(folder, ['store', 'agents', '--config', 'unrepeat.config.json']);
  expect(named.stderr).toContain('schema must be');
  expect(readdirSync(folder)).toEqual(['unrepeat.config.json']);
});

test('a suggested command names the same server, without its password', () => {
  const store = 'postgres://app:hunter2@db/app?password=hunter2&schema=mine';
  expect(pasteable(['learn'], { store })).toBe("unrepeat learn --store 'postgres://app@db/app?schema=mine'");
  vi.stubEnv('UNREPEAT_STORE', store);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(pasteable(['learn'], { store })).toBe('unrepeat learn');
});

test("deleting an agent takes its comparisons' and proofs' runs, and no other's", async () => {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  const made: Record<string, string[]> = {};
  for (const name of ['goes', 'stays']) {
    const job = await store.forAgent(name).jobs.open('compare', {});
    await job.close('finished');
    made[name] = [`compare/${job.id.slice(0, 8)}/retry/test`, `prove/${job.id}`, name];
    for (const agent of made[name]) await converse(store.forAgent(agent), name);
  }
  const prune = (...flags: string[]) => unrepeat(folder, ['store', 'prune', ...flags]);
  expect((await prune('--older-than', '0d', '--all-agents', '--agent', 'goes')).stderr).toContain(
    'cannot be used',
  );
  await prune('--everything-of', 'goes');
  expect((await store.upkeep.agents()).map(({ agent }) => agent)).toEqual(made.stays);
});
