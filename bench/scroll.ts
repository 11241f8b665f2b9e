// Scrolls a trajectory of 2,000 steps in Chromium, in turn with one of 100, which is drawn whole.
// Run: npm run build && npx tsx bench/scroll.ts
import type { Page } from 'playwright-core';
import type { Message } from '../src/core/message.js';
import { numbered, type Trace } from '../src/core/trial.js';
import { openStore } from '../src/platform/store/open-store.js';
import { startServer } from '../src/server/index.js';
import { launchChromium } from '../test/support/chromium.js';
import { scratchStores } from './scratch-stores.js';

const lengths = [100, 2000];
/** 120 pixels a frame is 7,200 a second, a hard flick. */
const [rounds, frames, pixels] = [5, 300, 120];
const frameMs = 1000 / 60;

function trace(length: number): Trace {
  const orders = Array.from({ length: 20 }, (_, at) => ({ order: 4000 + at, item: 'saddle', cents: 9300 }));
  const turn = (at: number): Message[] => [
    { role: 'user', text: `Please look up the orders of customer ${at}. `.repeat(4) },
    { role: 'assistant', text: '', calls: [{ id: `${at}`, name: 'orders', arguments: { at, all: true } }] },
    { role: 'tool', text: JSON.stringify(orders), result: { callId: `${at}`, name: 'orders' } },
    { role: 'assistant', text: 'I found twenty orders, and each of them is for a saddle. '.repeat(6) },
  ];
  const steps = numbered(Array.from({ length: length / 4 }, (_, at) => turn(at)).flat());
  return {
    source: { format: 'bench', id: `${length}` },
    trajectory: { task: { input: 'Look them up.' }, steps, output: '' },
    verdict: { passed: false, judge: 'oracle' },
  };
}

/** It runs in the page, and turns round at either end. Gives the time from each frame to the next. */
const scrolling = `(async () => {
  const gaps = [];
  let [last, by] = [await new Promise(requestAnimationFrame), ${pixels}];
  while (gaps.length < ${frames}) {
    const from = scrollY;
    scrollBy(0, by);
    if (scrollY === from) by = -by;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
})()`;

const quantile = (all: number[], share: number): number =>
  all.toSorted((a, b) => a - b)[Math.floor(share * all.length)] ?? 0;

async function measure(page: Page, url: string): Promise<Record<string, number>> {
  const session = await page.context().newCDPSession(page);
  // The main thread's own CPU time, which other work on the machine does not add to.
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function busyMs(): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? 0);
  }
  await page.goto(url);
  await page.locator('.step').first().waitFor();
  const opened = await busyMs();
  const gaps = await page.evaluate<number[]>(scrolling);
  const scrolled = await busyMs();
  for (let press = 0; press < 20; press++) await page.keyboard.press('j', { delay: 2 * frameMs });
  return {
    'CPU to open': opened,
    'CPU a frame': (scrolled - opened) / frames,
    'median frame': quantile(gaps, 0.5),
    '95th percentile': quantile(gaps, 0.95),
    'CPU a key': ((await busyMs()) - scrolled) / 20,
  };
}

const stores = scratchStores();
const location = stores.next();
const store = await openStore({ location, blocking: true });
const runs = await store.traces.add(lengths.map(trace));
await store.close();
const place = { host: '127.0.0.1', port: 0, maxBody: 2 ** 20 };
const server = await startServer({
  ...place,
  memory: { store: location },
  learning: {},
  emit: console.error,
});
const browser = await launchChromium();
try {
  const results = runs.map((): Record<string, number>[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, { id }] of runs.entries()) {
      const page = await browser.newPage({ viewport: { width: 1360, height: 850 } });
      results[at]?.push(await measure(page, `${server.url}/#/runs/${id}`));
      await page.close();
    }
  }
  const rows = Object.keys(results[0]?.[0] ?? {}).map((name) => {
    const [few = 0, many = 0] = results.map((all) =>
      quantile(
        all.map((one) => one[name] ?? 0),
        0.5,
      ),
    );
    if (name === 'CPU a frame' && many > frameMs) process.exitCode = 1;
    const [short, long, ratio] = [few, many, many / few].map((one) => Number(one.toFixed(1)));
    return [name, { [`${lengths[0]} steps, ms`]: short, [`${lengths[1]} steps, ms`]: long, ratio }];
  });
  console.table(Object.fromEntries(rows));
} finally {
  await browser.close();
  await server.close();
  await stores.remove();
}
