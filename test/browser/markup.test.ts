import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { inspect, open, see, serve } from './browser.js';
import { shop } from './shop.js';

/** It tries to end a string, an attribute, a script and a comment, and to run in three ways. */
const markup = (field: string) =>
  `<b data-planted>${field}<i>"'></script><script>alert(1)</script><img src=x onerror=alert(2)><svg onload=alert(3)><!--<script> $& \u2028&lt;`;

const fieldsOfRuns = [
  ...['system', 'image', 'result', 'reply', 'speaker', 'reasoning', 'cause', 'sign', 'note', 'node', 'file'],
  ...['model', 'tag', 'judge', 'feedback', 'constraint', 'answer', 'mention', 'reflector', 'micro', 'merged'],
  ...['reflection', 'attempt', 'argument', 'value'],
];

async function hostileShop() {
  const fields = new Set<string>();
  const made = await shop((field, text) => {
    fields.add(field);
    return `${text} ${markup(field)}`;
  });
  return { ...made, fields: [...fields] };
}

/** Goes through the views, and gives the fields that none of them showed as text. */
async function unseen(page: Page, url: string, views: Record<string, string[]>, fields: string[]) {
  let shown = '';
  for (const [name, [address, text]] of Object.entries(views)) {
    await page.goto(`${url}#/${address}`);
    await see(page, text);
    for (const more of await page.getByRole('button', { name: 'Show all' }).elementHandles())
      await more.click();
    for (const chart of await page.locator('.chart').all()) await chart.hover();
    expect(await page.locator('[data-planted], [onerror], [onload], #root script').count(), name).toBe(0);
    shown += await page.locator('#root').textContent();
  }
  return fields.filter((field) => !shown.includes(`<b data-planted>${field}<i>`));
}

// With the policy off, nothing but our own escaping stands in the way.
test.each([false, true])('markup in any field stays text in the UI (policy off: %s)', async (bypassCSP) => {
  const { folder, onServer, fields } = await hostileShop();
  const { url } = await serve(folder);
  const { page, troubles } = await open(url, { bypassCSP });
  expect(await unseen(page, url, onServer, fields)).toEqual([]);
  expect(troubles).toEqual([]);
});

test.each([false, true])('and in a report, with no network (policy off: %s)', async (bypassCSP) => {
  const { folder, inReport, fields } = await hostileShop();
  expect(await unrepeat(folder, ['report'])).toMatchObject({ status: 0 });
  const url = pathToFileURL(join(folder, 'unrepeat-report.html')).href;
  const { page, troubles } = await open(url, { bypassCSP, offline: true });
  const missing = await unseen(page, url, inReport, fields);
  expect(missing.filter((field) => !fieldsOfRuns.includes(field))).toEqual([]);
  await page.goto(`${url}#/lessons/cents`);
  await see(page, 'Versions');
  await inspect(page, 'report-with-markup');
  expect(await page.getByRole('button', { name: /Approve|Retire|Edit|Restore/ }).count()).toBe(0);
  expect(troubles).toEqual([]);
});
