import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { numbered } from '../../src/core/trial.js';
import { learn } from '../../src/learn/index.js';
import { lessonIdFor } from '../../src/learn/write/keep-lessons.js';
import { unrepeat } from '../support/cli.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { traceOf } from '../unit/learn/runs.js';
import { overcharge } from '../unit/learn/taxonomy/support.js';
import { drop, inspect, open, screens, see, serve } from './browser.js';
import { desk } from './desk.js';
import { shop } from './shop.js';
import { stocked } from './stocked.js';

const soon = { timeout: 10_000 };
const chat = (content: string) =>
  JSON.stringify({
    messages: [
      { role: 'user', content },
      { role: 'assistant', content: 'Hello.' },
    ],
  });

test('a dropped folder is imported whole, and its runs are not called faultless', async () => {
  const many = Array.from({ length: 101 }, (_, at) => [`${at}.json`, chat(`Hi ${at}`)]);
  const traces = scratch({
    ...Object.fromEntries(many),
    'a.json': chat('A'),
    '.hidden.json': chat('B'),
    'notes.md': '#',
  });
  mkdirSync(join(traces, 'day'));
  renameSync(join(traces, 'a.json'), join(traces, 'day/a.json'));
  const { url } = await serve(scratch());
  const { page } = await open(url);
  await see(page, 'No runs yet');
  await drop(page, traces);
  // The files go one by one, so the test follows their progress, and no single wait has to cover them all.
  const stored = async () => (await (await fetch(`${url}api/status`)).json()).unknown;
  for (const count of [20, 40, 60, 80]) await expect.poll(stored, { interval: 500 }).toBeGreaterThan(count);
  await see(page, 'Read 102 runs, 102 of them new.');
  await see(page, '/notes.md: ');
  await see(page, '102 runs with no verdict may still have faults.');
  await inspect(page, 'folder');
});

test("the first screen's command fills the store that is served", async () => {
  const { url } = await serve(scratch(), {}, ['--store', 'other.db', '--agent', 'shop']);
  const { page } = await open(url, { viewport: screens.phone });
  const [, ...words] = (await page.getByText('unrepeat learn').innerText()).trim().split(' ');
  await inspect(page, 'phone-welcome');
  expect(await unrepeat(scratch({ traces: chat('A') }), words)).toMatchObject({ status: 0 });
  await page.getByRole('heading', { name: 'Overview' }).waitFor(soon);
});

test("a type's list has the runs that it counts in its time range", async () => {
  const { url } = await serve((await shop()).folder);
  const { page } = await open(url);
  await page.goto(`${url}#/types/cents?range=7d`);
  const count = Number.parseInt(await page.locator('.chain strong').first().innerText(), 10);
  await page.locator('.card-head a').first().click();
  await page.getByRole('region', { name: 'Runs' }).waitFor();
  expect(count).toBeGreaterThan(0);
  expect(await page.locator('tbody tr').count()).toBe(count);
  await inspect(page, 'ranged-list');
});

test('learning says which candidates it retired', async () => {
  const { page, store } = await desk('learn');
  const id = lessonIdFor('slow');
  await store.lessons.add(id, {
    rule: 'Hurry.',
    type: 'slow',
    evidence: [],
    author: 'code',
    status: 'candidate',
  });
  await page.getByRole('button', { name: 'Start learning' }).click();
  await see(page, 'Retired 1 candidate that nothing supports any more:');
  await page.getByRole('link', { name: id }).waitFor();
});

test('results that come back in another order name their calls', async () => {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  const cities = ['Oslo', 'Rome'];
  const steps = numbered([
    {
      role: 'assistant',
      text: '',
      calls: cities.map((id) => ({ id, name: 'weather', arguments: { city: id } })),
    },
    { role: 'tool', text: 'Hot', result: { callId: 'Rome', name: 'weather' } },
    { role: 'tool', text: 'Cold', result: { callId: 'Oslo', name: 'weather' } },
  ]);
  const trajectory = { task: { input: 'Weather?' }, steps, output: '' };
  const [{ id }] = await store.traces.add([{ source: { format: 'test' }, trajectory }]);
  const { url } = await serve(folder);
  const { page } = await open(`${url}#/runs/${id}`, { colorScheme: 'dark' });
  const said = (step: number) => page.locator(`[data-step="${step}"]`).innerText();
  expect(await said(1)).toContain('for call 2 of step 0: weather({"city":"Rome"})');
  expect(await said(2)).toContain('for call 1 of step 0: weather({"city":"Oslo"})');
  await inspect(page, 'dark-parallel');
});

test("a type's sub-agents are listed by its link to them", async () => {
  const [run, called] = [4, 5].map((amount) => traceOf(overcharge(amount)));
  const { page, store, visit } = await stocked('types', async (store) => {
    await store.traces.add([run, { ...called, source: { ...called.source, parent: 'top' } }]);
    await learn(store);
  });
  await visit(`types/${(await store.taxonomy.types())[0].id}`);
  await page.getByRole('link', { name: '1 sub-agent' }).click();
  await page.getByRole('row', { name: 'Sub-agent' }).waitFor();
});
