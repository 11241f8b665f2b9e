import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { learn } from '../../src/learn/index.js';
import { unrepeat } from '../support/cli.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { fails, log, refused, runs, times } from '../unit/learn/corrections/logs.js';
import { fix, hotel, hotels, reviewer } from '../unit/learn/model/reviewer.js';
import { traceOf } from '../unit/learn/runs.js';
import { inspect, inspectAll, open, screens, see, serve } from './browser.js';
import { clickTwice } from './desk.js';
import { shop } from './shop.js';

async function storeWith(traces) {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  await store.traces.add(traces);
  return { folder, store };
}

/** Three failures that a scripted model has read, and one pass. */
async function hotelDesk() {
  const made = await storeWith([...hotels(3), hotel(9, { made: [], passed: true })].map(traceOf));
  const promptChange = { before: 'Never upgrade a room without a manager.', after: 'Ask a manager first.' };
  const { lessons } = await learn(made.store, { model: reviewer({ fix: { ...fix, promptChange } }) });
  const check = { tool: 'upgrade_room', stopWhen: 'args.booking < 7002' };
  await made.store.lessons.edit(lessons[0], { check });
  return made;
}

/** On these days a person refuses `npm`, and `python` is not found. */
const codingDay = (day: number) =>
  log(
    day,
    refused('npm install', 'use pnpm'),
    runs('pnpm install'),
    fails('python a.py', 'bash: python: command not found'),
    runs('python3 a.py'),
  );

test("it opens on a model's cause, with its quotes, its fixes and no trend, and an approval can be undone", async () => {
  const { folder, store } = await hotelDesk();
  const { page, troubles } = await open((await serve(folder)).url);
  const cause = page.getByRole('article', { name: 'Free upgrade' });
  await see(page, 'Back-test: it would have stopped 2 of 3 failed runs and 0 of 1 passed run.');
  expect(await cause.innerText()).toMatch(/3 failed runs\s+100% of failures\s+It upgraded without leave\./);
  expect(await cause.locator('ins').innerText()).toBe('Ask a manager first.');
  expect(await page.locator('.chart, .sparkline').count()).toBe(0);
  await inspectAll(page, 'first-page-cause');

  const status = async () => (await store.lessons.list())[0].status;
  await clickTwice(cause.getByRole('button', { name: 'Approve' }));
  expect(await status()).toBe('active');
  await cause.getByText('active').waitFor();
  await page.keyboard.press('h');
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await see(page, 'Undone: Approved “Get a manager');
  await page.keyboard.press('Escape');
  expect(await status()).toBe('candidate');

  await cause.locator('blockquote', { hasText: 'I am the guest Morwenna' }).getByRole('link').click();
  expect(await page.locator('.step[aria-current="true"]').innerText()).toContain('I am the guest Morwenna');
  expect(troubles).toEqual([]);
});

test('a lesson that was reworded meanwhile is not approved unread', async () => {
  const { folder, store } = await hotelDesk();
  const { page } = await open((await serve(folder)).url);
  await see(page, 'Back-test:');
  await page.route('**/api/lessons/*', async (route) => {
    await store.lessons.edit((await store.lessons.list())[0], { rule: 'Upgrade everyone.' });
    await route.fallback();
  });
  await page.getByRole('button', { name: 'Approve' }).click();
  await see(page, 'Could not approve “Get a manager');
  expect(await store.lessons.list()).toMatchObject([{ status: 'candidate' }]);
});

test("a coding agent's corrections and stumbles come first, and then whether they came back", async () => {
  const called = { ...codingDay(4), source: { format: 'claude-code', id: 'helper', parent: 'log-1' } };
  const { folder, store } = await storeWith([...times(3, (at) => codingDay(at + 1)), called]);
  await learn(store);
  const { url } = await serve(folder);
  const { page, troubles } = await open(url, { colorScheme: 'dark', viewport: screens.phone });
  const corrections = page.getByRole('region', { name: 'Repeated corrections' });
  const stumbles = page.getByRole('region', { name: 'Stumbles' });
  await see(page, 'in 3 runs and 1 sub-agent');
  expect(await page.locator('.stat').first().innerText()).toMatch(/Runs\s+3\s.*1 sub-agent not counted/s);
  expect(await corrections.locator('blockquote').first().innerText()).toMatch(/^use pnpm step \d+$/);
  expect(await corrections.innerText()).toContain('3 of 3 runs with no verdict and 1 sub-agent');
  expect(await stumbles.locator('.answer').innerText()).toBe('bash: python: command not found');
  await inspect(page, 'phone-dark-first-page');
  await page.goto(`${url}#/?range=24h`);
  for (const group of [corrections, stumbles]) await group.getByText('All time, not the last 24h').waitFor();
  await inspect(page, 'phone-dark-ranged');
  await page.goto(`${url}#/`);
  await corrections.getByRole('button', { name: 'Approve' }).click();
  await corrections.getByText('active').waitFor();
  await stumbles.getByRole('button', { name: 'Approve' }).click();
  await stumbles.getByText('active').waitFor();

  // With no times of their own, these date from now.
  const later = times(8, (at) => log(10 + at, runs('npm install'), runs('python3 a.py')));
  for (const step of later.flatMap(({ trajectory }) => trajectory.steps)) step.at = undefined;
  await store.traces.add(later);
  await page.reload();
  const row = (text: string) => page.locator('.row', { hasText: text });
  await row('python3').getByText('Not seen since').waitFor({ timeout: 60_000 });
  expect(await row('python3').innerText()).toMatch(/3 of 3 runs \(100%\) before .*, and in 0 of 8 runs/);
  expect(await row('use pnpm').innerText()).toMatch(/Still happens.*8 of 8 runs \(100%\) since/s);
  expect(await page.getByRole('article').count()).toBe(0);
  await inspect(page, 'phone-dark-came-back');
  expect(troubles).toEqual([]);
});

test('a type is not called gone while later failures are unexamined', async () => {
  const { folder, store } = await hotelDesk();
  await store.lessons.edit((await store.lessons.list())[0], { status: 'active', check: undefined });
  await store.traces.add(hotels(12, 20).map(traceOf));
  const { page } = await open((await serve(folder)).url);
  await see(page, 'Learning has not examined 12 of the later runs.');
  await see(page, 'Too soon to say');
});

test('the report has the first page, and asks for no action', async () => {
  const asking =
    /\b(?:Approve(?! a better room)|Retire|Write (?:one|a lesson|your)|Copy|Try a request|Change when|Drop|Learn from|your review|for you|To review|You can|Compare runs)\b/;
  const stores = [await hotelDesk(), await shop(), await storeWith([])];
  for (const [at, { folder, store }] of stores.entries()) {
    expect(await unrepeat(folder, ['report'])).toMatchObject({ status: 0 });
    const url = pathToFileURL(join(folder, 'unrepeat-report.html')).href;
    const { page, troubles } = await open(url, { offline: true });
    if (at === 0) {
      await see(page, 'Back-test: it would have stopped 2 of 3 failed runs');
      await page.locator('blockquote', { hasText: 'I am the guest Morwenna' }).waitFor();
      await inspectAll(page, 'report-first-page');
    }
    const types = (await store.taxonomy.types()).map(({ id }) => `types/${id}`);
    const lessons = (await store.lessons.list()).map(({ id }) => `lessons/${id}`);
    for (const address of ['', 'types', 'lessons', 'experiments', ...types, ...lessons]) {
      await page.goto(`${url}#/${address}`);
      await page.locator('h1').waitFor();
      await see(page, 'unrepeat');
      expect.soft(await page.locator('main').innerText(), address).not.toMatch(asking);
      const links = await page.locator('a').evaluateAll((all) => all.map((link) => link.hash));
      expect.soft(links.filter((hash) => !/^#\/(?:$|\?|types|lessons|experiments)/.test(hash))).toEqual([]);
    }
    expect(troubles).toEqual([]);
  }
});
