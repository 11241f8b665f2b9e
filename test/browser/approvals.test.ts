import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { post, provider } from '../support/serving.js';
import { inspect, inspectAll, open, see, serve } from './browser.js';
import { clickTwice } from './desk.js';

const [agent, reviewer] = ['agent-0123456789abcdef', 'reviewer-0123456789abcdef'];
const tools = [{ type: 'function', function: { name: 'cancel_order', parameters: { type: 'object' } } }];

async function holdingACall(env: NodeJS.ProcessEnv) {
  const upstream = await provider(() => ({ calls: [{ name: 'cancel_order', arguments: { order: 7 } }] }));
  const server = await serve(scratch(), env, [
    '--upstream',
    upstream.url,
    '--guard',
    'cancel_order=approval',
  ]);
  const chat = { messages: [{ role: 'user', content: 'Drop 7' }], tools };
  const reply = post(`${server.url}v1/chat/completions`, chat, { 'x-unrepeat-token': agent });
  return { ...server, reply: reply.then((response) => response.text()) };
}

test.each([{}, { UNREPEAT_TOKEN: agent }])(
  'with %j, the printed address answers a held call',
  async (env) => {
    const { url, ui, reply, stop } = await holdingACall(env);
    const { page, troubles } = await open(ui);
    await see(page, 'Calls that a guard holds');
    expect(page.url()).toBe(`${url}#/`);
    await page.reload();
    await page.getByRole('button', { name: 'Let it through' }).click();
    expect(await reply).toContain('cancel_order');
    expect(troubles).toEqual([]);
    expect((await stop()).stderr).not.toContain(ui.split('=')[1]);
  },
);

test("a tab with the agent's token asks for the reviewer's, and stays open after a wrong one", async () => {
  const { url, ui, reply } = await holdingACall({ UNREPEAT_TOKEN: agent });
  const { page } = await open(url);
  await page.getByLabel('Token').fill(agent);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Let it through' }).click();
  const field = page.getByLabel("Reviewer's token", { exact: true });
  await field.fill('wrong');
  await page.keyboard.press('Enter');
  await see(page, "That is not the reviewer's token.");
  await inspect(page, 'reviewer-token');
  await field.fill(ui.split('=')[1]);
  await page.keyboard.press('Enter');
  await see(page, 'Let cancel_order({"order":7}) through.');
  expect(await reply).toContain('cancel_order');
});

test("with both tokens set, only the reviewer's opens the UI, and neither is printed", async () => {
  const { url, ui, reply } = await holdingACall({ UNREPEAT_TOKEN: agent, UNREPEAT_REVIEWER_TOKEN: reviewer });
  expect(ui).toBe(url);
  const { page } = await open(url);
  await page.getByLabel('Token').fill(agent);
  await page.keyboard.press('Enter');
  await see(page, "That is the agent's token.");
  await inspect(page, 'agent-token');
  await page.goto(`${url}#/?token=${reviewer}`);
  await page.getByRole('button', { name: 'Let it through' }).click();
  expect(await reply).toContain('cancel_order');
});

test('of two held calls, two clicks release only the first', async () => {
  const { url, ui, reply } = await holdingACall({});
  // In an empty store, the first run would change the page and move the buttons away.
  await post(`${url}api/traces`, { messages: [{ role: 'user', content: 'Hello' }] });
  const { page } = await open(ui);
  const buttons = page.getByRole('button', { name: 'Let it through' });
  await buttons.waitFor();
  const chat = { messages: [{ role: 'user', content: 'Drop 7 again' }], tools };
  const second = post(`${url}v1/chat/completions`, chat).then((response) => response.text());
  await expect.poll(() => buttons.count()).toBe(2);
  await clickTwice(buttons.first());
  expect(await reply).toContain('cancel_order');
  expect(await buttons.count()).toBe(1);
  await inspectAll(page, 'held-calls');
  await buttons.click();
  expect(await second).toContain('cancel_order');
});
