import { expect, test } from 'vitest';
import type { Store } from '../../src/core/store.js';
import { add, invoiceRun, runs } from '../unit/prove/support.js';
import { hold, inspect, inspectAll, see } from './browser.js';
import { stocked } from './stocked.js';

const tool = 'send_invoice';
const sound = "!args.invoice.startsWith('INV-')";

async function office(store: Store) {
  await store.traces.add([...runs(0, 7, false), ...runs(50, 5, true)]);
  await add(store, 'prefix', 'Invoices start with INV-.', {
    status: 'candidate',
    check: { tool, stopWhen: 'false' },
  });
}

async function editor(id: string) {
  const tab = await stocked(`checks/${id}`, office);
  const backtest = tab.page.getByRole('region', { name: 'Back-test' });
  const figures = (name: string) =>
    backtest.locator('.key-figures > div', { hasText: name }).locator('dd').innerText();
  return { ...tab, backtest, figures, expression: tab.page.getByLabel('Stop it when') };
}

test('a mistake is shown at its place, and an old back-test is never taken for the present one', async () => {
  const { page, troubles, button, backtest, figures, expression, store } = await editor('new');
  await see(page, 'As you write');
  await inspect(page, 'check-blank');
  await expression.fill('args.invoice > limit');
  await see(page, 'The check has a mistake at column 16.');
  expect(await page.locator('.mistake mark').innerText()).toBe('limit');
  expect(await button('Approve').isDisabled()).toBe(true);
  await inspectAll(page, 'check-mistake');

  await expression.fill(sound);
  await see(page, 'Within the limit');
  expect([await figures('Failed'), await figures('Passed')]).toEqual(['7 of 7', '0 of 5']);
  await button('Show 3 more runs').click();
  expect(await backtest.getByRole('link').count()).toBe(7);

  const release = await hold(page, '**/checks/try');
  await expression.fill('true');
  await see(page, 'Out of date.');
  expect(await backtest.innerText()).not.toContain('Within the limit');
  expect(await backtest.locator('.results').getAttribute('inert')).not.toBeNull();
  expect(await button('Approve').isDisabled()).toBe(true);
  await inspect(page, 'check-stale');
  release();
  await see(page, 'Too many false stops');
  expect(await figures('Passed')).toBe('5 of 5');
  await button('Approve anyway').waitFor();
  await inspectAll(page, 'check-over');

  await store.traces.add([invoiceRun(99, true)]);
  await expect.poll(() => figures('Passed')).toBe('6 of 6');
  expect(troubles).toEqual([]);
});

test('a slow answer to an earlier expression does not replace the answer to the present one', async () => {
  const { page, figures, expression } = await editor('new');
  const held: (() => Promise<void>)[] = [];
  await page.route('**/checks/try', (route) =>
    route.request().postDataJSON().stopWhen === 'true'
      ? void held.push(() => route.fallback())
      : route.fallback(),
  );
  await expression.fill('true');
  await expect.poll(() => held.length).toBe(1);
  const withdrawn = page.waitForEvent('requestfailed');
  await expression.fill(sound);
  await see(page, 'Within the limit');
  await held[0]().catch(() => {});
  await withdrawn;
  expect(await figures('Passed')).toBe('0 of 5');
});

test("a candidate's check is edited and approved, which one undo takes back", async () => {
  const { page, troubles, button, expression, lesson } = await editor('prefix');
  await see(page, 'Stops no stored run');
  await expression.fill(sound);
  await page.reload();
  await see(page, 'This is the text that you did not save.');
  expect(await expression.inputValue()).toBe(sound);
  await button('Approve').click();
  await see(page, 'Approved “Invoices start with INV-.” (prefix)');
  expect(await lesson('prefix')).toMatchObject({ status: 'active', check: { tool, stopWhen: sound } });
  await page.keyboard.press('z');
  await see(page, 'Undone: Approved');
  expect(await lesson('prefix')).toMatchObject({ status: 'candidate', check: { stopWhen: 'false' } });

  await see(page, 'Stops no stored run');
  await button('Edit the check').click();
  expect(await expression.inputValue()).toBe('false');
  await expression.fill(sound);
  await button('Save without approving').click();
  await see(page, 'It is a candidate.');
  await see(page, 'version 5 ·');
  expect(await lesson('prefix')).toMatchObject({ status: 'candidate', check: { stopWhen: sound } });
  await see(page, 'Within the limit');
  await inspectAll(page, 'lesson-with-check');

  await button('Edit the check').click();
  await button('Remove the check').click();
  await see(page, 'Removed the check of');
  expect((await lesson('prefix')).check).toBeUndefined();
  expect(troubles).toEqual([]);
});

test('an edit made meanwhile is shown first, and then only the check on the screen is approved', async () => {
  const { page, button, expression, lesson, store } = await editor('prefix');
  await expression.fill(sound);
  await store.lessons.edit(await lesson('prefix'), { rule: 'Theirs.', check: { tool, stopWhen: 'true' } });
  await button('Approve').click();
  await see(page, `Its check stops ${tool} when: true`);
  expect(await lesson('prefix')).toMatchObject({ status: 'candidate', version: 2 });
  expect(await expression.inputValue()).toBe(sound);
  await button('Approve').press('Enter');
  await see(page, 'Approved “Theirs.”');
  expect(await lesson('prefix')).toMatchObject({ status: 'active', check: { stopWhen: sound } });
});

test("a run's markup stays text in the editor, and a tool that no run calls is said to be one", async () => {
  const markup = '<img src=x data-planted>';
  const run = invoiceRun(1, false);
  run.trajectory.steps[2].calls[0].arguments = { invoice: markup };
  const { page, troubles } = await stocked('checks/new', (store) => store.traces.add([run]));
  await page.getByLabel('Stop it when').fill(sound);
  await see(page, 'False stops unknown');
  expect(await page.getByRole('region', { name: 'Back-test' }).innerText()).toContain(markup);
  expect(await page.locator('[data-planted]').count()).toBe(0);
  await page.getByLabel('What it checks').selectOption('Another tool…');
  await page.getByLabel("The tool's name").fill('refund');
  await see(page, 'No stored run calls refund.');
  expect(troubles).toEqual([]);
});

test('a large store is back-tested on a sample that is called one, and on every run when that is asked', async () => {
  const { url, page, troubles, button } = await stocked('lessons/prefix', async (store) => {
    await store.traces.add(runs(0, 1010, false));
    await add(store, 'prefix', 'Invoices start with INV-.', { check: { tool, stopWhen: sound } });
  });
  await see(page, 'This is a sample of 1,000 runs.');
  await see(page, '1,000 of 1,000');
  await inspect(page, 'check-sample');
  await button('Test it on every run').click();
  await see(page, '1,010 of 1,010');
  expect([await page.getByText('This is a sample').count(), troubles]).toEqual([0, []]);

  const post = (body: object) => fetch(`${url}api/backtest`, { method: 'POST', body: JSON.stringify(body) });
  expect(await (await post({})).json()).toMatchObject({ lessons: [{ failedRuns: 1010 }] });
  expect((await post({ lessons: ['none'] })).status).toBe(400);
});
