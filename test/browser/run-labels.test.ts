import { expect, test } from 'vitest';
import { hold, inspect, see } from './browser.js';
import { desk } from './desk.js';

test('a label makes a new type, keeps its text meanwhile, and can be undone', async () => {
  const { page, press, run, store } = await desk('runs/{a}?step=2');
  const names = async () => (await store.taxonomy.types()).map(({ name }) => name).sort();
  const [name, step] = [page.getByLabel('Name', { exact: true }), page.getByLabel('Step', { exact: true })];
  await see(page, 'Lessons that it saw');
  await press('l');
  await page.getByLabel('Failure type', { exact: true }).selectOption({ label: 'A new type…' });
  await name.fill('rude');
  await page.getByLabel('Definition').fill('It makes up an amount.');
  await page.keyboard.press('Control+Enter');
  await see(page, 'A type is already named “Rude”.');
  await name.fill('Invented sum');
  await step.fill('9');
  await page.keyboard.press('Control+Enter');
  await see(page, 'That run has no step 9.');
  expect([await names(), (await run('a')).verdicts]).toEqual([['Cents', 'Rude', 'Slow'], []]);

  await page.keyboard.press('Escape');
  await press('l');
  await name.waitFor();
  await inspect(page, 'new-type');
  await page.keyboard.press('Control+Enter');
  await see(page, 'Labelled step 2 of Task a as the new type “Invented sum”.');
  const { faults } = await run('a');
  expect(faults).toMatchObject([{ step: 2, typeName: 'Invented sum', author: 'person' }]);
  expect(await store.taxonomy.types()).toContainEqual(
    expect.objectContaining({ id: faults[0].type, definition: 'It makes up an amount.', author: 'person' }),
  );
  await press('z');
  await see(page, 'The type “Invented sum” stays');
  expect(await run('a')).toMatchObject({ faults: [], verdicts: [] });
});

test('a pass or a failure takes a reason, which is shown and can be undone', async () => {
  const { page, press, run, troubles } = await desk('runs/{d}', { colorScheme: 'dark' });
  await see(page, 'It sent dollars.');
  await press('r');
  await page.keyboard.type('It lied.');
  await inspect(page, 'dark-reason');
  await page.keyboard.press('Control+Enter');
  await see(page, 'Marked Task d as failed, with the reason “It lied.”');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('r');
  await page.keyboard.type('The key is wrong.');
  await page.getByLabel('Passed').check();
  await page.keyboard.press('Control+Enter');
  await page.getByRole('region', { name: 'Findings' }).getByText('The key is wrong.').waitFor();
  expect((await run('d')).verdict).toEqual({ passed: true, judge: 'person', feedback: 'The key is wrong.' });
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('z');
  await see(page, 'Undone: Marked Task d as passed');
  expect((await run('d')).verdict).toEqual({ passed: false, judge: 'person', feedback: 'It lied.' });
  expect(troubles).toEqual([]);
});

test('a reason goes with a verdict that is not yet saved, and outlasts that verdict being given again', async () => {
  const { page, press, run } = await desk('runs/{d}');
  await see(page, 'It sent dollars.');
  const release = await hold(page, '**/verdict');
  await press('pr');
  await page.keyboard.type('It is fine.');
  await page.keyboard.press('Control+Enter');
  release();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('p');
  await see(page, 'Marked Task d as passed.');
  expect((await run('d')).verdict).toEqual({ passed: true, judge: 'person', feedback: 'It is fine.' });
});
