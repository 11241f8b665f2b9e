import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { inspect, open, screens, see, serve } from './browser.js';
import { shop } from './shop.js';

test.each([
  ['light', 'laptop'],
  ['dark', 'laptop'],
  ['light', 'phone'],
] as const)('every view has an address, and is accessible in %s on a %s', async (colorScheme, screen) => {
  const { folder, onServer } = await shop();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url, { colorScheme, viewport: screens[screen] });
  for (const [name, [address, text]] of Object.entries(onServer)) {
    await page.goto(`${url}#/${address}`);
    await page.reload();
    await see(page, text);
    await inspect(page, `${screen}-${colorScheme}-${name}`);
  }
  expect(troubles).toEqual([]);
});

test('a type is renamed, pinned and merged from the keyboard', async () => {
  const { folder, store } = await shop();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url, { colorScheme: 'dark' });
  await page.goto(`${url}#/types/manager`);
  await see(page, 'Large refunds need a manager.');
  await page.keyboard.press('e');
  await page.getByLabel('Name', { exact: true }).fill('No manager');
  await inspect(page, 'rename');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('p');
  await see(page, 'Pinned “No manager”.');
  expect(await store.taxonomy.types()).toContainEqual(
    expect.objectContaining({ name: 'No manager', pinned: true }),
  );
  await page.keyboard.press('m');
  await page.getByLabel('Into', { exact: true }).selectOption('cents');
  await page.keyboard.press('Control+Enter');
  await see(page, 'It includes: No manager.');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  await inspect(page, 'shortcuts');
  expect(troubles).toEqual([]);
});

test('a lesson is edited and retired from the keyboard, and an edit made meanwhile is not overwritten', async () => {
  const { folder, store } = await shop();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url);
  const latest = async () => (await store.lessons.versions('manager')).at(-1)!;
  async function reword(rule: string, meanwhile?: () => Promise<unknown>) {
    await page.keyboard.press('e');
    await page.getByLabel('Rule', { exact: true }).fill(rule);
    await meanwhile?.();
    await page.keyboard.press('Control+Enter');
  }
  await page.goto(`${url}#/lessons/manager`);
  await see(page, 'manager · version 1');
  await reword('Ask the manager above $80.');
  await see(page, '(manager) as version 2.');
  expect([await page.locator('del').innerText(), await page.locator('ins').innerText()]).toEqual([
    '50',
    '80',
  ]);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.keyboard.press('r');
  await see(page, 'Retired “Ask the manager above $80.” (manager).');
  await page.keyboard.press('z');
  await see(page, 'Undone: Retired');
  expect(await latest()).toMatchObject({
    version: 4,
    rule: 'Ask the manager above $80.',
    status: 'candidate',
  });
  expect(troubles).toEqual([]);

  await reword('Mine.', async () => store.lessons.edit(await latest(), { rule: 'Theirs.' }));
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await inspect(page, 'stale-edit');
  expect(await latest()).toMatchObject({ version: 5, rule: 'Theirs.' });
});

test('a training shows its loss as it comes', async () => {
  const { folder, store } = await shop();
  const job = await store.jobs.open('train', { again: true });
  await store.experiments.put(job.id, 'plan', { kind: 'train', name: 'live', base: 'small' });
  const { page, troubles } = await open((await serve(folder)).url);
  await page.getByRole('link', { name: 'Experiments' }).click();
  await see(page, 'No step has ended yet.');
  for (const step of [1, 2, 3])
    await store.experiments.put(job.id, `loss ${step}`, { loss: { step, steps: 4, loss: 3 / step } });
  await see(page, 'from 3.000 to 1.000');
  await see(page, '75% done');
  await inspect(page, 'running');
  await job.close('unfinished');
  await see(page, 'The same command resumes it.');
  expect(troubles).toEqual([]);
});

test('it asks for the token, and says what is empty, what is missing and that the server has gone', async () => {
  const token = '0123456789abcdef';
  const { url, stop } = await serve(scratch(), { UNREPEAT_TOKEN: token });
  const { page, troubles } = await open(url);
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await see(page, "That is not this server's token.");
  await inspect(page, 'token');
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await see(page, 'Drop a trace file or a folder here');
  const states = {
    types: 'No failure types',
    runs: 'No runs yet',
    lessons: 'No lessons yet',
    experiments: 'No experiments yet',
    'types/none': 'The store has no none',
    'runs/%': 'Not found',
    'lessons/%00': 'Not found',
    'experiments/none?task=a&left=b&right=c': 'Not found',
    nowhere: 'There is no page at this address.',
  };
  for (const [address, text] of Object.entries(states)) {
    await page.goto(`${url}#/${address}`);
    await page.reload();
    await see(page, text);
    await inspect(page, `state-${address.replace(/\W/g, '-')}`);
  }
  expect(troubles.filter((text) => !/status of 40[14]/.test(text))).toEqual([]);
  await stop();
  await see(page, 'The server cannot be reached.');
});
