import { expect, test } from 'vitest';
import { inspect, inspectAll, open, screens, see, serve } from './browser.js';
import { shop } from './shop.js';

test('a request is tried, a cue is added where it missed, and that is undone', async () => {
  const { folder, store } = await shop();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url);
  const card = (title: string) => page.locator('.card', { hasText: title });
  await page.goto(`${url}#/try`);
  await page.getByLabel("The user's request").fill('I want my money back.');
  await page.reload();
  await page.getByRole('button', { name: 'Show the advice' }).click();
  await see(page, 'It would get no advice.');
  await see(page, 'The request has none of its cues, such as “refund”.');

  await page.getByRole('link', { name: /whole cents/ }).click();
  await page.getByRole('button', { name: 'Change when' }).click();
  await page.getByLabel('Cues, one a line').fill('refund\nmoney back');
  await inspect(page, 'change-recall');
  await page.keyboard.press('Control+Enter');
  await see(page, '(cents) as version 3.');
  expect(await page.getByRole('list', { name: 'Cues' }).getByRole('listitem').allInnerTexts()).toEqual([
    'refund',
    'money back',
  ]);
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await page.goBack();
  await see(page, 'The request has its cue “money back”.');
  expect(await card('What the agent would read').innerText()).toContain('the dollars times 100');
  await inspectAll(page, 'try');
  await page.keyboard.press('h');
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await page.keyboard.press('Escape');
  await see(page, 'It would get no advice.');
  expect((await store.lessons.versions('cents')).at(-1)?.cues).toEqual(['refund']);

  await page.setViewportSize(screens.phone);
  await page.getByLabel("The user's request").fill('Refund $93.');
  await page.keyboard.press('Control+Enter');
  await see(page, 'It is a candidate, and nobody has approved it.');
  await page.getByLabel('Include candidates').check();
  await card('Given, and why').getByText('Ask the manager above').waitFor();
  expect(troubles).toEqual([]);
});

test("a lesson's effect is one figure, with how often it was shown and withheld and what is missing", async () => {
  const { folder, store } = await shop();
  const unjudged = ['a', 'b', 'c'].map((input) => ({
    source: { format: 'test' },
    trajectory: { task: { input }, steps: [], output: '' },
  }));
  for (const [at, { id }] of (await store.traces.add(unjudged)).entries())
    await store.lessons.expose(id, [
      { lesson: 'cents', version: 2, shown: at > 0, probability: 0.8 },
      { lesson: 'manager', version: 1, shown: at > 0, probability: at > 0 ? 1 : 0 },
    ]);
  const { url } = await serve(folder);
  const { page } = await open(url, { colorScheme: 'dark' });
  await page.goto(`${url}#/lessons/cents`);
  await see(page, 'It was shown in 162 runs, and withheld at random from 41, to compare.');
  await see(page, 'The outcome is missing for 3 of them.');
  expect(await page.locator('.effect').count()).toBe(1);
  await inspect(page, 'dark-effect');
  await page.goto(`${url}#/lessons/manager`);
  await see(page, 'It was shown in 2 runs, and never withheld. The outcome is missing for 2 of them.');
  await see(page, 'In shadow mode it would have been shown in 1 run.');
});
