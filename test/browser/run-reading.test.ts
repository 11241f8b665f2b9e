import { join } from 'node:path';
import type { BrowserContextOptions, Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { showRun } from '../../src/browse/show-run.js';
import { numbered } from '../../src/core/trial.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { inspect, inspectAll, open, screens, see, serve } from './browser.js';

const lines = (count: number, word: string) =>
  Array.from({ length: count }, (_, at) => `${word} number ${at}`).join('\n');

const turn = (name: string, given: unknown, result = 'Done.') => [
  { role: 'assistant', text: '', calls: [{ id: name, name, arguments: given }] },
  { role: 'tool', text: result, result: { callId: name, name } },
];

function runOf(input: string, messages, { id, passed, ...source }: Record<string, unknown> = {}) {
  const steps = numbered([{ role: 'user', text: input }, ...messages]);
  return {
    source: { format: 'test', ...source, id: source.name },
    trajectory: { task: { id, input }, steps, output: '' },
    verdict: passed === undefined ? undefined : { passed, judge: 'oracle' },
  };
}

async function reading(traces, address: (ids: string[]) => string, options?: BrowserContextOptions) {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  const ids = (await store.traces.add(traces)).map(({ id }) => id);
  const { url } = await serve(folder);
  return { ...(await open(`${url}#/${address(ids)}`, options)), store, ids };
}

/** Whether its middle is on the screen, with nothing over it. */
const isInView = (locator: Locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

const prompt = 'Find where the price is rounded.';
const coding = [
  runOf(
    'Fix the rounding.',
    [
      ...turn('Edit', {
        file_path: 'a.ts',
        old_string: 'start\nfloor(<b>)',
        new_string: 'start\nround(<b>)',
      }),
      ...turn('Write', { file_path: 'b.ts', content: lines(40, 'written') }),
      ...turn('apply_patch', '*** Begin Patch\n*** Update File: c.ts\n@@\n-old\n+new\n*** End Patch'),
      ...turn('Note', { notes: [{ text: 'one\ntwo' }] }, JSON.stringify({ output: lines(40, 'printed') })),
      ...turn('Task', { prompt }),
    ],
    { name: 'lead' },
  ),
  runOf(prompt, [{ role: 'assistant', text: 'In the basket.' }], { name: 'helper', parent: 'lead' }),
];

test('edits read as diffs and text as lines, and all of it expands, under a heading that stays', async () => {
  const phone = { viewport: screens.phone, colorScheme: 'dark' } as const;
  const { page, troubles } = await reading(coding, ([id]) => `runs/${id}`, phone);
  await see(page, 'Update File: c.ts');
  expect(await page.locator('del').allInnerTexts()).toEqual(['floor(<b>)', 'old']);
  expect(await page.locator('[data-step="1"] ins').allInnerTexts()).toEqual(['round(<b>)']);
  const text = () => page.locator('main').innerText();
  expect(await text()).toContain('one\ntwo');
  expect(await text()).not.toMatch(/\\n|number 39/);
  await inspectAll(page, 'diffs');

  await page.getByRole('button', { name: 'Expand all' }).click();
  await expect
    .poll(text)
    .toMatch(/written number 38\nwritten number 39.*printed number 38\nprinted number 39/s);
  expect(await text()).not.toContain('\\n');
  await page.getByText('printed number 39').scrollIntoViewIfNeeded();
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(800);
  for (const name of ['Pass', 'Fail', 'Give a reason', 'Label a fault'])
    expect(await isInView(page.getByRole('button', { name, exact: true })), name).toBe(true);
  expect(await isInView(page.getByRole('heading', { level: 1 }))).toBe(true);
  await page.keyboard.press('e');
  await expect.poll(text).not.toMatch(/number 39/);
  expect(troubles).toEqual([]);
});

test('a sub-agent is reached from its call and leads back to it, and is listed apart', async () => {
  const { page, troubles } = await reading(coding, ([id]) => `runs/${id}`);
  const link = page.locator('[data-step="9"]').getByRole('link', { name: /^Sub-agent/ });
  await link.click();
  await see(page, 'In the basket.');
  await inspect(page, 'sub-agent');
  await page.getByRole('link', { name: /^step 9 of Run/ }).click();
  await expect.poll(() => isInView(link)).toBe(true);
  expect(await page.locator('.step[aria-current="true"]').getAttribute('data-step')).toBe('9');

  await page.locator('.parent').click();
  await see(page, /^1 run$/);
  expect(await page.locator('.runs .row-link').allInnerTexts()).toEqual(['Fix the rounding.']);
  await page.getByRole('link', { name: '1 sub-agent' }).click();
  await expect.poll(() => page.locator('.runs .row-link').allInnerTexts()).toEqual([prompt]);
  expect(troubles).toEqual([]);
});

test('side by side marks where the runs part, and its keys move, label and judge the left run', async () => {
  const attempt = (trial: number, said: string, cents: number) =>
    runOf(
      'Refund 7.',
      [
        ...turn('look', {}),
        { role: 'assistant', text: said },
        ...turn('note', {}),
        ...turn('refund', { cents }),
      ],
      { id: '7', trial, passed: trial === 1 },
    );
  const traces = [attempt(0, 'One moment.', 93), attempt(1, 'At once.', 9300)];
  const { page, troubles, store, ids } = await reading(traces, ([a, b]) => `runs/${a}?beside=${b}`);
  const selected = () => page.locator('[data-row][aria-current="true"]').innerText();
  expect(await selected()).toMatch(/^The runs part here.*One moment\..*At once\./s);
  expect(page.url()).toContain('step=3');
  await inspect(page, 'parting');
  await page.keyboard.press('d');
  await expect.poll(selected).toMatch(/^The first call that differs.*93.*9300/s);
  for (const key of 'kkkjl') await page.keyboard.press(key);
  await page.keyboard.press('Control+Enter');
  await see(page, 'Labelled step 4 of Task 7 · attempt 0');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Go to where they part' }).click();
  await page.keyboard.press('n');
  await expect.poll(selected).toContain('Decisive fault');
  expect((await showRun(store, ids[1])).verdicts).toHaveLength(1);
  expect(await page.locator('#root').innerText()).not.toMatch(/trial|trajector/i);
  expect(troubles).toEqual([]);
});

const orders = Array.from({ length: 60 }, (_, at) =>
  runOf(
    `Order ${at}, please.`,
    turn('look', { order: 12 }, at === 40 ? `${lines(90, 'row')}\nTwo saddles` : 'None.'),
    {
      id: `${at}`,
      file: `/logs/${at < 3 ? 'monday' : 'friday'}.jsonl`,
    },
  ),
);

test('a search counts its runs and highlights the match, down to the line in the run', async () => {
  const { page, troubles, store, ids } = await reading(orders, () => 'runs');
  await store.taxonomy.saveTypes([{ id: 't', name: 'Wrong `gift_card`', definition: '' }]);
  const faults = [{ step: 1, type: 't', reason: 'No.' }];
  await store.taxonomy.saveDiagnoses([{ trajectory: ids[5], author: 'model', faults }]);
  await see(page, '60 runs');
  await see(page, 'Fault');
  const searches = [
    ['Task 12', '1 run', undefined],
    ['monday.jsonl', '3 runs', 'monday'],
    [ids[9].slice(0, 10), '1 run', ids[9].slice(0, 10)],
    ['wrong gift', '1 run', 'gift'],
    ['saddle', '1 run', 'saddles'],
  ];
  for (const [search, count, marked] of searches) {
    await page.getByRole('searchbox').fill(search);
    await page
      .locator(marked ? `mark:text-is("${marked}")` : '.runs tbody tr:only-child')
      .first()
      .waitFor();
    expect(await page.locator('.run-counts').innerText(), search).toBe(count);
  }
  await inspect(page, 'search');
  await page.getByRole('link', { name: 'Order 40' }).click();
  await expect.poll(() => isInView(page.locator('[data-step="2"] mark'))).toBe(true);
  expect(troubles).toEqual([]);
});

test('the list keeps its place, by the back button and by the link, also when the run has left it', async () => {
  const { page } = await reading(orders, () => 'runs?outcome=unknown');
  const place = () => page.evaluate(() => [scrollY, document.activeElement?.textContent]);
  const link = page.getByRole('link', { name: 'Order 30,' });
  await link.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const [scrolled] = await place();
  expect(scrolled).toBeGreaterThan(500);
  await link.click();
  await see(page, 'Lessons that it saw');
  await page.goBack();
  await expect.poll(place).toEqual([scrolled, 'Order 30, please.']);

  await page.keyboard.press('Enter');
  await see(page, 'Lessons that it saw');
  await page.keyboard.press('p');
  await see(page, 'Marked Task 30 as passed.');
  await page.locator('.parent').click();
  await expect.poll(place).toEqual([scrolled, 'Order 31, please.']);
});
