import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { post, provider } from '../support/serving.js';
import { inspect, open, screens, see, serve } from './browser.js';

const tools = [{ type: 'function', function: { name: 'cancel_order', parameters: { type: 'object' } } }];
const messages = [
  { role: 'user', content: 'Move order 7 to Friday. I am <b>ann@example.com</b>.' },
  { role: 'assistant', content: 'Shall I go on?' },
  { role: 'user', content: 'Yes, please.' },
];
const reason = 'They asked to move it, and not to cancel it.';

/** The agent makes its call, and then repeats what it was told. */
async function shop(flags: string[] = []) {
  const upstream = await provider((request) =>
    JSON.stringify(request).includes('was not approved')
      ? { text: JSON.stringify(request.messages.at(-1)) }
      : { calls: [{ name: 'cancel_order', arguments: { order: 7 } }] },
  );
  const server = await serve(scratch(), {}, [
    '--upstream',
    upstream.url,
    '--guard',
    'cancel_order=approval',
    ...flags,
  ]);
  await post(`${server.url}api/traces`, { messages: [{ role: 'user', content: 'Hello' }] });
  const ask = () =>
    post(`${server.url}v1/chat/completions`, { messages, tools }).then((reply) => reply.text());
  return { ...server, ask };
}

test('a held call shows on every page, and is declined with a reason that reaches the agent', async () => {
  const { url, ui, ask } = await shop(['--redact', 'emails']);
  const { page, troubles } = await open(ui, { viewport: screens.phone });
  await page.goto(`${url}#/runs`);
  await see(page, '1 run');
  const place = await page.locator('.runs').boundingBox();
  const reply = ask();
  const sign = page.getByRole('link', { name: '1 call waits for you' });
  await sign.waitFor();
  expect((await page.locator('.runs').boundingBox())?.y).toBe(place?.y);
  for (const section of ['types', 'lessons', 'experiments']) {
    await page.goto(`${url}#/${section}`);
    expect(await sign.isVisible()).toBe(true);
  }
  await sign.click();
  await see(page, /Declined in [1-5]:\d\d unless you answer/);
  await page.getByRole('button', { name: 'Decline' }).click();
  await page.getByLabel('Reason').fill(reason);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Decline' }).press('Enter');
  const form = await page.getByRole('dialog').innerText();
  expect(form).toMatch(/Move order 7 to Friday\. I am <b>.*Yes, please\..*cancel_order.*Declined in/s);
  expect(form).not.toContain('ann@example.com');
  await inspect(page, 'phone-decline');
  await page.keyboard.press('Control+Enter');
  expect(await reply).toContain(reason);
  await see(page, `The agent was told: “${reason}”`);
  await sign.waitFor({ state: 'detached' });
  expect(troubles).toEqual([]);
});

test("a reason outlasts asking for the reviewer's token, and answers no other call", async () => {
  const { url, ui, ask } = await shop();
  const { page } = await open(url, { colorScheme: 'dark' });
  const token = ui.split('=')[1];
  const waiting = async () => (await (await fetch(`${url}api/approvals`)).json()).approvals;
  const first = ask();
  await page.getByRole('button', { name: 'Decline' }).click();
  await page.getByLabel('Reason').fill(reason);
  await page.keyboard.press('Control+Enter');
  await page.getByLabel("Reviewer's token").fill(token);
  await inspect(page, 'dark-decline');

  const [{ id }] = await waiting();
  await post(`${url}api/approvals/${id}`, { approved: true }, { 'x-unrepeat-token': token });
  await first;
  const second = ask();
  await expect.poll(waiting).toHaveLength(1);
  await page.keyboard.press('Control+Enter');
  await see(page, 'It was answered, timed out, or its client left.');
  expect(await page.getByLabel('Reason').inputValue()).toBe(reason);
  const [other] = await waiting();
  await post(`${url}api/approvals/${other.id}`, { approved: true }, { 'x-unrepeat-token': token });
  expect(await second).toContain('cancel_order');
});
