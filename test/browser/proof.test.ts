import { expect, test } from 'vitest';
import type { Store } from '../../src/core/store.js';
import { learn } from '../../src/learn/index.js';
import { requestIn, reviewingProvider } from '../support/reviewing-provider.js';
import { add, obedient, runs } from '../unit/prove/support.js';
import { inspect, inspectAll, see } from './browser.js';
import { stocked } from './stocked.js';

async function office(store: Store) {
  await store.traces.add([...runs(10, 20, false), ...runs(50, 14, true)]);
  await add(store, 'prefix', 'Invoices start with INV-.', { status: 'candidate' });
}

test('a proof shows its cost, is stopped and resumed, and proves its lesson with no call made twice', async () => {
  let [answered, most] = [0, 10];
  const provider = await reviewingProvider({}, (_, body) => {
    if (answered >= most) return 'hang';
    answered++;
    return obedient(requestIn(body));
  });
  const { page, troubles, button, lesson, store } = await stocked('lessons/prefix', office, provider.flags);
  await button('Test').click();
  await see(page, 'It takes up to 34 recorded steps again');
  expect(await page.getByRole('region', { name: 'Estimate' }).innerText()).toMatch(/Calls\s+68/);
  expect(provider.requests).toEqual([]);
  await inspectAll(page, 'proof-cost');

  await button('Start the test').click();
  await see(page, '10 calls');
  await inspect(page, 'proof-progress');
  await button('Stop').press('Enter');
  await see(page, 'What it had finished is kept');
  expect(await lesson('prefix')).toMatchObject({ status: 'candidate' });
  most = Infinity;
  await button('Resume')
    .and(page.getByRole('button', { disabled: false }))
    .press('Enter');
  await see(page, 'The lesson became proven.');
  const [proof, ...others] = await store.proofs.list();
  expect([proof.decision, others, answered]).toEqual(['helps', [], 2 * proof.pairs]);
  await see(page, `It fixed ${proof.fixed.length} and broke 0.`);
  await see(page, `${answered} calls`);
  await inspectAll(page, 'proof-result');
  expect(troubles).toEqual([]);
});

test('a lesson that came from every recorded mistake cannot be tested, and the page says what would help', async () => {
  const provider = await reviewingProvider();
  const fill = async (store: Store) => {
    await store.traces.add(runs(0, 6, false));
    await learn(store);
  };
  const { page, button } = await stocked('lessons', fill, provider.flags);
  await button('Test').click();
  await see(page, 'Import newer runs');
  expect(await button('Start the test').isDisabled()).toBe(true);
});

test('with no model, the page says how to give the server one', async () => {
  const { page, button } = await stocked('proofs/prefix', office);
  await see(page, 'This server was given no model.');
  expect(await button('Start the test').count()).toBe(0);
});
