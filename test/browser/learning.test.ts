import { join } from 'node:path';
import { expect, test } from 'vitest';
import { showRun } from '../../src/browse/show-run.js';
import type { Store } from '../../src/core/store.js';
import { learn } from '../../src/learn/index.js';
import { answerLine, requestFiles, requestsIn, saveReplies } from '../support/batch-files.js';
import { servedModel, unrepeat } from '../support/cli.js';
import { reviewingProvider, reviewOf } from '../support/reviewing-provider.js';
import { scratch } from '../support/scratch.js';
import { post } from '../support/serving.js';
import { hotels, reading, reviewer } from '../unit/learn/model/reviewer.js';
import { traceOf } from '../unit/learn/runs.js';
import { hold, inspect, inspectAll, open, see, serve } from './browser.js';
import { clickTwice } from './desk.js';
import { stocked } from './stocked.js';

const failures = (store: Store) => store.traces.add(hotels(6).map(traceOf));
const refusal = { status: 401, body: { error: { message: 'Incorrect API key provided.' } } };

test('learning is stopped and resumed with the chosen model, and reads no run twice', async () => {
  let isHeld = true;
  const provider = await reviewingProvider({}, (level) => (isHeld && level === 'group' ? 'hang' : undefined));
  const flags = [...provider.flags, '--offer-model', 'compatible:small', '--price', 'compatible:small=0,0'];
  const { page, troubles, button, visit, url } = await stocked('learn', failures, flags);
  const estimate = page.getByRole('region', { name: 'Estimate' });
  await see(page, 'The model reads 6 failures');
  expect(await estimate.innerText()).not.toContain('$0.00');

  const release = await hold(page, '**/learning/estimate');
  await page.getByLabel(/^compatible:small/).check();
  expect(await estimate.innerText()).not.toContain('$');
  expect(await button('Start learning').isDisabled()).toBe(true);
  release();
  await estimate.getByText('$0.00').waitFor();
  await inspectAll(page, 'learn-cost');
  await button('Start learning').click();
  await expect.poll(provider.levels).toContain('group');
  await see(page, 'Grouping causes');
  await inspectAll(page, 'learn-progress');
  expect((await post(`${url}api/views/learning/start`, { model: 'none' })).status).toBe(409);
  expect((await post(`${url}api/views/learning/stop`, { job: 'an earlier one' })).status).toBe(409);

  await visit('lessons');
  await page.getByRole('link', { name: /Learning with compatible:small is under way/ }).click();
  await button('Stop').click();
  await see(page, 'What it had finished is kept');
  await inspect(page, 'learn-stopped');
  const reads = () => provider.levels().filter((level) => level === 'read').length;
  const readBefore = reads();
  isHeld = false;
  await button('Resume').press('Enter');
  await see(page, '6 of 6');
  await page.getByRole('link', { name: 'Free upgrade' }).waitFor();
  await inspectAll(page, 'learn-result');
  await button('Another round…').click();
  await see(page, 'No run is left for the model to read.');
  expect(reads()).toBe(readBefore);
  expect(new Set(provider.requests.map(({ model }) => model))).toEqual(new Set(['small']));
  expect(troubles).toEqual([]);
});

test('a round says that its key was refused, there and on the first page', async () => {
  const provider = await reviewingProvider({}, () => refusal);
  const { page, button, visit } = await stocked('learn', failures, provider.flags);
  await button('Start learning').click();
  await see(page, 'Ended early');
  expect(await page.getByRole('alert').innerText()).toContain('Incorrect API key provided');
  await inspect(page, 'learn-refused');
  await visit('');
  await see(page, 'Learning with compatible:test ended early.');
});

test("an estimate over the server's cap says so, and the round keeps to the cap", async () => {
  const provider = await reviewingProvider();
  const { page, button } = await stocked('learn', failures, [...provider.flags, '--max-tokens', '100']);
  await see(page, "That is over this server's cap of $5.00 or 100 tokens");
  await button('Start learning').click();
  await see(page, '--max-tokens 100');
  expect(provider.requests).toEqual([]);
});

test('a round with batch files waits, says what to send, and goes on with the replies', async () => {
  const flags = ['--model', 'batch:batch', '--max-tokens', '1000000'];
  const { page, troubles, button, folder } = await stocked('learn', failures, flags);
  const batch = join(folder, 'batch');
  await button('Start learning').click();
  await see(page, join(batch, 'requests-1.jsonl'));
  await see(page, join(batch, 'replies-1.jsonl'));
  await inspectAll(page, 'learn-waiting');
  for (let round = 1; round <= requestFiles(batch).length; round++) {
    const replies = requestsIn(batch, round).map(async ({ custom_id, body }) =>
      answerLine(custom_id, await reviewOf(body)),
    );
    saveReplies(batch, `replies-${round}.jsonl`, await Promise.all(replies));
    await button('Resume')
      .and(page.getByRole('button', { disabled: false }))
      .press('Enter');
    await see(page, new RegExp(`requests-${round + 1}\\.jsonl|^Finished$`));
  }
  await see(page, '6 of 6');
  expect(troubles).toEqual([]);
});

test('failures in which the agent seems right are settled one at a time, and that is undone', async () => {
  const markup = '<img src=x data-planted>';
  const model = reviewer({ read: reading(() => ({ atFault: 'label', cause: `It was allowed. ${markup}` })) });
  const { page, troubles, store } = await stocked('', async (store) => {
    await store.traces.add(hotels(3).map((sketch, at) => traceOf({ ...sketch, task: `t${at}` })));
    await learn(store, { model });
  });
  await page.getByRole('link', { name: 'Settle them' }).click();
  await see(page, markup);
  await inspectAll(page, 'settle');
  const cases = page.getByRole('article');
  const idOfFirst = async () =>
    /runs\/(\w+)/.exec(`${await cases.getByRole('link').first().getAttribute('href')}`)![1];

  const right = await idOfFirst();
  await clickTwice(page.getByRole('button', { name: 'The agent was right' }).first());
  expect(await store.traces.count()).toMatchObject({ passed: 1, failed: 2 });
  expect((await showRun(store, right)).verdict).toMatchObject({ passed: true, judge: 'person' });
  await expect.poll(() => cases.count()).toBe(2);

  const wrong = await idOfFirst();
  await page.getByRole('button', { name: 'The agent was at fault' }).first().click();
  await see(page, "as the agent's failure, at step 2.");
  await expect.poll(() => cases.count()).toBe(1);
  expect((await showRun(store, wrong)).faults).toMatchObject([{ step: 2, author: 'person' }]);
  await page.keyboard.press('h');
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).first().click();
  await expect.poll(async () => (await showRun(store, wrong)).faults).toMatchObject([{ atFault: 'label' }]);
  await expect.poll(() => cases.count()).toBe(2);
  expect(troubles).toEqual([]);
});

test("another agent's round learns from that agent's runs alone", async () => {
  const { page, button, store, url } = await stocked('', async (store) => {
    await failures(store);
    await store.forAgent('other').traces.add(hotels(2).map(traceOf));
  });
  await page.goto(`${url}?agent=other#/learn`);
  await button('Start learning').click();
  await see(page, /^\d of 2$/);
  expect(await store.taxonomy.diagnoses()).toEqual([]);
  expect((await (await fetch(`${url}api/views/jobs`)).json()).round).toBeUndefined();
});

test('a folder is chosen with the picker, less its hidden files', async () => {
  const chat = (content: string) =>
    JSON.stringify({
      messages: [
        { role: 'user', content },
        { role: 'assistant', content: 'Hello.' },
      ],
    });
  const { page } = await open((await serve(scratch())).url);
  const picker = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose a folder' }).click();
  await (await picker).setFiles(scratch({ 'a.json': chat('A'), 'b.json': chat('B'), '.c.json': chat('C') }));
  await see(page, 'Read 2 runs, 2 of them new.');
});

test('a comparison whose key was refused says so', async () => {
  const folder = scratch({ 'quiz.mjs': "export const tasks = [{ id: 'a', input: 'One?', expected: '1' }];" });
  const { flags } = await servedModel(() => refusal);
  await unrepeat(folder, ['compare', 'quiz.mjs', '--methods', 'retry,reflexion', ...flags]);
  const { page } = await open(`${(await serve(folder)).url}#/experiments`);
  await see(page, /^Why it stopped: .*Incorrect API key provided/);
  await inspect(page, 'experiment-refused');
});
