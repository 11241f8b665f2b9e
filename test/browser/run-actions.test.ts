import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { hold, inspect, screens, see } from './browser.js';
import { desk } from './desk.js';

const soon = { timeout: 10_000 };

async function label(page: Page, { type, step, note }: { type?: string; step?: number; note?: string }) {
  await page.keyboard.press('l');
  if (type !== undefined) await page.getByLabel('Failure type', { exact: true }).selectOption(type);
  if (step !== undefined) await page.getByLabel('Step', { exact: true }).fill(`${step}`);
  if (note !== undefined) await page.getByRole('textbox', { name: 'What went wrong' }).fill(note);
  await page.keyboard.press('Control+Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

test.each([false, true])('`p`, `]`, `[`, `f` stay on one run (the next is slow: %s)', async (isSlow) => {
  const { page, press, run } = await desk('runs?outcome=unknown');
  await page.getByRole('link', { name: 'Refund order a.' }).click();
  await see(page, 'Lessons that it saw');
  const release = isSlow ? await hold(page, `**/views/trajectories/${(await run('b')).id}`) : undefined;
  await press('p');
  await see(page, 'Passed · person');
  await press(']');
  if (!isSlow) await page.getByRole('heading', { name: 'Task b' }).waitFor();
  else await press('f');
  await press('[f');
  await expect.poll(async () => (await run('a')).verdict?.passed, soon).toBe(false);
  release?.();
  expect((await run('b')).verdicts).toEqual([]);
  await see(page, 'Marked Task a as failed.');
});

test('a verdict during a slow one is kept, and `z` undoes it though it is not yet saved', async () => {
  const { page, press, run } = await desk('runs/{a}');
  const given = async () => (await run('a')).verdicts.map(({ passed }) => passed);
  await see(page, 'Lessons that it saw');
  const release = await hold(page, '**/api/**/trajectories/*/*');
  await press('pf');
  release();
  await expect.poll(given, soon).toEqual([true, false]);
  await see(page, 'Marked Task a as failed.');
  await press('pz');
  await see(page, 'Undone: Marked Task a as passed.');
  expect(await given()).toEqual([true, false]);
});

test('an undone verdict leaves the run as it was, in its list too', async () => {
  const { page, press, run, troubles } = await desk('runs/{a}');
  await see(page, 'Lessons that it saw');
  await press('f');
  await page.getByRole('button', { name: 'Undo' }).click(soon);
  await see(page, 'Undone: Marked Task a as failed.');
  expect(await run('a')).toMatchObject({ verdicts: [] });
  await press('3');
  await expect.poll(() => page.getByRole('row', { name: 'No verdict' }).count()).toBe(3);
  expect(troubles).toEqual([]);
});

test('a failure names its run, and a later success does not hide it', async () => {
  const { page, press } = await desk('runs/{a}');
  await see(page, 'Lessons that it saw');
  await page.route('**/api/**/trajectories/*/*', (route) => route.abort(), { times: 1 });
  await press('pf');
  await page.getByText('Marked Task a as failed.').waitFor(soon);
  await see(page, 'Could not mark Task a as passed.');
});

test('"Leave it open" saves no type, and the undo brings back what the model found', async () => {
  const { page, press, run } = await desk('runs/{d}');
  const before = await run('d');
  await see(page, 'It sent dollars.');
  await label(page, { type: '' });
  expect((await run('d')).faults.map(({ step, type }) => [step, type])).toEqual([
    [2, undefined],
    [3, 'rude'],
  ]);
  await see(page, 'Labelled step 2 of Task d as faulty, with its type left open, and dropped 1 other fault.');
  await press('z');
  await see(page, 'Undone: Labelled');
  expect(await run('d')).toEqual(before);
});

test('a note and further labels keep the other faults, with their credit', async () => {
  const { page, press, run } = await desk('runs/{d}?step=3', { viewport: screens.phone });
  const faults = async () => (await run('d')).faults.map(({ step, type, reason }) => [step, type, reason]);
  await see(page, 'It sent dollars.');
  await label(page, { note: 'Very curt.' });
  const noted = [
    [2, 'cents', 'It sent dollars.'],
    [3, 'rude', 'Very curt.'],
  ];
  expect(await faults()).toEqual(noted);
  await see(page, 'by a model, and kept by a person');
  await label(page, { type: 'slow', step: 1, note: 'It dawdled.' });
  await label(page, { type: 'slow', note: 'And again.' });
  const third = [1, 'slow', 'It dawdled.'];
  expect(await faults()).toEqual([...noted, third, [3, 'slow', 'And again.']]);
  await press('z');
  await expect.poll(faults).toEqual([...noted, third]);

  await see(page, 'Undone: Labelled');
  await press('l');
  await page.getByLabel('Step 2: Cents').uncheck();
  await inspect(page, 'phone-label');
  await page.keyboard.press('Control+Enter');
  await expect.poll(faults).toEqual([noted[1], third]);
});
