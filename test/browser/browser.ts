import { once } from 'node:events';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { unrepeat } from '../support/cli.js';

const browser = await launchChromium();
afterAll(() => browser.close());

export const screens = { laptop: { width: 1360, height: 850 }, phone: { width: 390, height: 800 } };

/** `unrepeat serve` in a folder, for one test. */
export async function serve(folder: string, env: NodeJS.ProcessEnv = {}, flags: string[] = []) {
  const served = unrepeat(folder, ['serve', '--port', '0', '--json', ...flags], { env });
  function stop() {
    served.child.kill();
    return served;
  }
  onTestFinished(async () => void (await stop()));
  const early = served.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [line] = await Promise.race([once(served.child.stdout, 'data'), early]);
  const { url, ui } = JSON.parse(line);
  return { url: `${url}/`, ui, stop };
}

/** A tab that lasts for one test. `troubles` gets every error, dialog, and request to another place. */
export async function open(url: string, options: BrowserContextOptions = {}, inBrowser = browser) {
  const context = await inBrowser.newContext({ viewport: screens.laptop, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const troubles: string[] = [];
  page.on('console', (line) => ['error', 'warning'].includes(line.type()) && troubles.push(line.text()));
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('dialog', (dialog) => dialog.dismiss().then(() => troubles.push(`A dialog: ${dialog.message()}`)));
  await context.route(
    ({ href }) => !href.startsWith(url.replace(/#.*/, '')),
    (route) => route.abort().then(() => troubles.push(`A request for ${route.request().url()}`)),
  );
  await page.goto(url);
  return { page, troubles };
}

/** As a file manager does. A page cannot make a folder of its own to drop. */
export async function drop(page: Page, path: string) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 700, y: 300, data });
}

/** Keeps the page's requests to an address waiting, until the function that it gives is called. */
export async function hold(page: Page, address: string) {
  const gate = new EventTarget();
  const opened = once(gate, 'open');
  await page.route(address, (route) => opened.then(() => route.fallback()));
  return () => gate.dispatchEvent(new Event('open'));
}

/** Waits for the text, and then until nothing on the page is loading. */
export async function see(page: Page, text: string | RegExp) {
  await page.getByText(text).filter({ visible: true }).first().waitFor();
  await page
    .locator('.skeleton, .chart:empty')
    .filter({ visible: true })
    .first()
    .waitFor({ state: 'detached' });
}

/** Holds the page to axe's serious rules and to its screen's width. With SCREENSHOTS set, saves a picture in that folder. */
export async function inspect(page: Page, name: string) {
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html, any }) => [id, html, any[0]?.message]));
  expect.soft(found, name).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, name).toBeLessThanOrEqual(0);
}

/** The same for the page as it stands, in light, in dark and at phone width. It leaves the page in light. */
export async function inspectAll(page: Page, name: string) {
  const screen = page.viewportSize() ?? screens.laptop;
  await page.setViewportSize(screens.laptop);
  await page.emulateMedia({ colorScheme: 'light' });
  await inspect(page, `laptop-light-${name}`);
  await page.emulateMedia({ colorScheme: 'dark' });
  await inspect(page, `laptop-dark-${name}`);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(screens.phone);
  await inspect(page, `phone-light-${name}`);
  await page.setViewportSize(screen);
}
