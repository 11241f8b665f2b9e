import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { mockLangfuse } from '../support/platforms/langfuse.js';
import { scratch, scratchStore } from '../support/scratch.js';

test('pull names the scores that a rule can test, and says when the server is gone', async () => {
  const shop = await mockLangfuse();
  for (const id of shop.log(['1', '2'])) shop.score(id, 1);
  const folder = scratch();
  const pulled = await unrepeat(folder, ['pull', 'langfuse'], shop);
  expect(pulled.stdout).toContain('Read 2 runs: 2 added');
  expect(pulled.stdout).toContain('Give outcomes with --pass-if. Their scores are: correctness.');
  await shop.close();
  expect(await unrepeat(folder, ['pull', 'langfuse'], shop)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /Could not reach Langfuse at http:.*ECONNREFUSED.*Check LANGFUSE_BASE_URL/s,
    ),
  });
});

test('serve pulls, learns and writes back on its schedule, and outlasts a pull that fails', async () => {
  const shop = await mockLangfuse();
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, 'store') });
  const ids = shop.log(['lost-1', 'lost-2']);
  for (const id of ids) shop.score(id, 0);
  shop.hooks.intercept = () => (shop.requests.length === 1 ? { status: 401 } : undefined);
  const args = 'serve --port 0 --store store --pull langfuse --pass-if correctness --write-back'.split(' ');
  expect(await unrepeat(folder, args, shop)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Add --learn-every'),
  });

  const serving = unrepeat(folder, [...args, '--learn-every', '1s'], shop);
  onTestFinished(() => void serving.child.kill('SIGKILL'));
  await expect.poll(() => ids.flatMap(shop.causes), { timeout: 90_000 }).toHaveLength(2);
  expect(await store.traces.count()).toEqual({ passed: 0, failed: 2, unknown: 0 });
  serving.child.kill();
  expect((await serving).stderr).toMatch(/Could not pull: .*refused access.*Pulled from shop: 2 added/s);
});
