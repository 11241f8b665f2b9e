import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch, scratchStore } from '../support/scratch.js';
import { fails, log, runs } from '../unit/learn/corrections/logs.js';
import { inspectAll, open, see, serve } from './browser.js';
import { stocked } from './stocked.js';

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

const logOf = (day: number, folder: string, program: string) => {
  const made = log(day, fails(`${program} a`, `bash: ${program}: command not found`), runs(`${program}3 a`));
  return { ...made, source: { ...made.source, folder } };
};

it("opens another project as an agent of its own, whose views and lessons are that project's alone", async () => {
  const shop = [1, 2, 3, 4].map((day) => logOf(day, '/nowhere/shop', 'python'));
  const blog = [5, 6, 7].map((day) => logOf(day, '/nowhere/blog', 'pip'));
  const { page, troubles, store, button } = await stocked('', ({ traces }) => traces.add([...shop, ...blog]));
  await see(page, 'These runs are of several projects.');
  expect(await page.getByRole('region', { name: 'Stumbles' }).innerText()).not.toContain('pip');
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('Projects…');
  const rowOf = (name: string) => page.getByRole('article', { name }).innerText();
  expect(await rowOf('/nowhere/shop')).toMatch(/4 logs\s+This agent learns from it/);
  await inspectAll(page, 'projects');

  await button('Copy and open').click();
  await see(page, 'bash: pip: command not found');
  expect(new URL(page.url()).searchParams.get('agent')).toBe('blog (/nowhere)');
  expect(await page.locator('main').innerText()).toMatch(/^(?!.*python).*Runs\s+3\s/s);
  await page.getByRole('link', { name: 'Learn from the runs' }).click();
  await button('Start learning').click();
  await see(page, 'Finished');
  const copy = store.forAgent('blog (/nowhere)');
  expect(await copy.lessons.list()).toMatchObject([{ rule: expect.stringContaining('pip3') }]);
  expect(await store.lessons.list()).toEqual([]);

  await store.traces.add([logOf(8, '/nowhere/blog', 'pip'), logOf(9, '/nowhere/shop', 'python')]);
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('default');
  await page.getByRole('link', { name: 'Choose a project' }).click();
  await button('Update and open').click();
  await expect.poll(async () => (await copy.traces.count()).unknown).toBe(4);
  expect([(await store.traces.count()).unknown, troubles]).toEqual([9, []]);
});
