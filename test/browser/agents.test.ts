import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch, scratchStore } from '../support/scratch.js';
import { open, see, serve } from './browser.js';

const other = 'billing/é & co';

/** Two agents, whose lessons have the same id. */
async function twoAgents() {
  const folder = scratch();
  const own = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  const stores = { own, other: own.forAgent(other), made: own.forAgent('compare/0123456789/retry') };
  for (const [name, { lessons }] of Object.entries(stores))
    await lessons.add('one', {
      rule: `The ${name} rule.`,
      evidence: [],
      author: 'model',
      status: 'candidate',
    });
  const statuses = () =>
    Promise.all([own, stores.other].map(async ({ lessons }) => (await lessons.list())[0].status));
  return { folder, statuses };
}

it('switches the agent in the address, and lands no action, undo or draft on the other', async () => {
  const { folder, statuses } = await twoAgents();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url);
  await page.goto(`${url}#/lessons/one`);
  await see(page, 'The own rule.');
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Rule', { exact: true }).fill('A draft.');
  await page.keyboard.press('Escape');
  await page.keyboard.press('r');
  await see(page, 'Retired “The own rule.”');

  const agent = page.getByRole('combobox', { name: 'Agent' });
  expect(await agent.getByRole('option').allTextContents()).toEqual(['default', other]);
  await agent.selectOption(other);
  await see(page, 'The other rule.');
  expect(new URL(page.url()).searchParams.get('agent')).toBe(other);
  await page.keyboard.press('z');
  await see(page, 'Nothing that can be undone');
  await page.keyboard.press('Escape');
  await page.keyboard.press('e');
  expect(await page.getByLabel('Rule', { exact: true }).inputValue()).toBe('The other rule.');
  await page.keyboard.press('Escape');
  await page.keyboard.press('a');
  await see(page, 'Approved “The other rule.”');
  expect([await statuses(), troubles]).toEqual([['retired', 'active'], []]);

  await page.goto(`${url}?agent=nobody`);
  await see(page, 'The store has no agent named "nobody".');
  await agent.selectOption('default');
  await see(page, 'No runs yet');
});

it('keeps a tab on its agent when the server is restarted with another', async () => {
  const { folder, statuses } = await twoAgents();
  const { url, stop } = await serve(folder);
  const { page } = await open(`${url}#/lessons/one`);
  await see(page, 'The own rule.');
  await stop();
  await serve(folder, {}, ['--port', new URL(url).port, '--agent', other]);
  await page.keyboard.press('a');
  await see(page, 'Approved “The own rule.”');
  expect(await statuses()).toEqual(['active', 'candidate']);
});
