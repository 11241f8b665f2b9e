// A newcomer's way from an empty store to an approved check, on recorded runs and with no terminal.
// The model is scripted, so this shows that each screen leads to the next, and nothing of a diagnosis's quality.
import { once } from 'node:events';
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { launchFirefox } from '../support/firefox.js';
import { reviewingProvider } from '../support/reviewing-provider.js';
import { scratch } from '../support/scratch.js';
import { scratchPostgres, services } from '../support/services.js';
import { fix, grouping, reading } from '../unit/learn/model/reviewer.js';
import { drop, inspect, open, see, serve } from './browser.js';

// The cluster suite, which may run at the same time, crashes the PostgreSQL on the usual port.
vi.hoisted(() => {
  process.env.SERVICES_PORT = `${Number(process.env.SERVICES_PORT ?? 25432) + 2}`;
});

const recorded = [
  '../shared/data/tau-bench/trajectories/gpt-4o-airline.odd.json.gz',
  '../shared/data/tau2-bench/trajectories/gpt-4.1-airline.json.gz',
];

function traces() {
  const folder = scratch();
  for (const [at, file] of recorded.entries()) {
    mkdirSync(join(folder, `day-${at}`));
    copyFileSync(file, join(folder, `day-${at}`, basename(file)));
  }
  return folder;
}

const tool = 'update_reservation_flights';
const stopWhen = `calls.exists(c, c.name == '${tool}' && c.args == args && c.failed)`;
const cause = 'It went on without reading the reservation.';
const answers = {
  read: reading((run) =>
    /transfer_to_human_agents\(/.test(run) && /insurance/.test(run)
      ? { atFault: 'label', cause: 'It handed over, as its policy says.' }
      : { cause, pattern: 'Acts before it looks' },
  ),
  group: grouping({ name: 'Acts before it looks', definition: 'A change is made on a guess.' }),
  fix: {
    ...fix,
    lesson: {
      when: 'When asked to change a flight.',
      rule: 'Read the reservation first.',
      example: '',
      quote: '',
    },
  },
  checks: {
    checks: [{ cause: 1, rule: 'Do not repeat a call that has failed.', quote: '', tool, stopWhen }],
  },
};

type Place = { browser: 'Chromium' | 'Firefox'; database: 'SQLite' | 'PostgreSQL' };

async function postgres() {
  await services('install');
  await services('start', 'postgres');
  onTestFinished(async () => void (await services('stop', 'postgres')));
  return scratchPostgres();
}

async function firefox() {
  const launched = await launchFirefox();
  onTestFinished(() => launched.close());
  return launched;
}

/** Ends on the page that learns. */
async function arrive({ browser, database }: Place, flags: string[] = []) {
  const folder = scratch();
  const store = database === 'SQLite' ? [] : ['--store', await postgres()];
  const { url } = await serve(folder, {}, [...store, ...flags]);
  const { page, troubles } = await open(url, {}, browser === 'Firefox' ? await firefox() : undefined);
  await see(page, 'Drop a trace file or a folder here');
  // Firefox's protocol can hand a page files, but no folder.
  if (browser === 'Chromium') await drop(page, traces());
  else await page.locator('input[type=file]').first().setInputFiles(recorded);
  await see(page, 'Read 120 runs, 120 of them new.');
  await page.getByRole('link', { name: 'Learn from the runs' }).first().click();
  const cli = async (...words: string[]) => (await unrepeat(folder, [...words, ...store, '--json'])).json;
  return { page, troubles, cli };
}

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const backtest = (page: Page) => page.getByRole('region', { name: 'Back-test' });

async function openFirstStop(page: Page) {
  const link = backtest(page).getByRole('link').first();
  const step = /step (\d+)$/.exec(await link.innerText())?.[1];
  await link.click();
  const shown = page.locator('.step[aria-current="true"]');
  expect(await shown.getAttribute('data-step')).toBe(step);
  expect(await shown.innerText()).toContain(tool);
}

/** What the screen says of the one approved check is what the command line finds. */
async function expectApproved(page: Page, cli: Awaited<ReturnType<typeof arrive>>['cli']) {
  const { lessons } = await cli('lessons', 'backtest');
  const approved = lessons.filter(({ status }) => status === 'active');
  expect(approved).toMatchObject([{ check: { tool, stopWhen }, isWithinLimit: true }]);
  const [{ id, failedRuns, runs }] = approved;
  expect(failedRuns).toBeGreaterThan(0);
  await page.goto(page.url().replace(/#.*/, `#/lessons/${id}`));
  await backtest(page).getByText(`${failedRuns} of ${runs.failed}`).waitFor();
}

test.each<Place>([
  { browser: 'Chromium', database: 'SQLite' },
  { browser: 'Firefox', database: 'SQLite' },
  { browser: 'Chromium', database: 'PostgreSQL' },
])("from a folder to a model's check, in $browser on $database", async (place) => {
  const isUsual = place.browser === 'Chromium' && place.database === 'SQLite';
  const look = (name: string) => isUsual && inspect(page, `path-${name}`);
  const gate = new EventTarget();
  const [opened, reached] = [once(gate, 'open'), once(gate, 'reached')];
  const provider = await reviewingProvider(answers, async (level) => {
    if (level !== 'group') return;
    gate.dispatchEvent(new Event('reached'));
    await opened;
  });
  const { page, troubles, cli } = await arrive(place, provider.flags);

  await see(page, 'The model reads 75 failures');
  expect(await page.getByRole('region', { name: 'Estimate' }).innerText()).toMatch(/\$\d\.\d\d.*\$5\.00/s);
  expect(provider.requests).toEqual([]);
  await look('cost');
  await press(page, 'Start learning');
  await reached;
  await see(page, 'Grouping causes');
  await look('progress');
  gate.dispatchEvent(new Event('open'));
  await see(page, 'The model read 75 runs.');
  await see(page, 'Review 1 check');
  await look('result');

  await page.getByRole('link', { name: /^Settle \d+ failures/ }).click();
  await see(page, 'It handed over, as its policy says.');
  await look('settle');
  await page.getByRole('button', { name: 'The agent was right' }).first().click();
  await see(page, /Marked .+ as passed/);
  await page.goBack();

  await page.getByRole('link', { name: 'Review 1 check' }).click();
  await see(page, 'Within the limit');
  await look('review');
  await openFirstStop(page);
  await see(page, cause);
  await look('run');
  await page.goBack();
  await press(page, 'Approve');
  await see(page, 'Approved “Do not repeat a call that has failed.”');
  await expectApproved(page, cli);
  expect(troubles).toEqual([]);
});

test('from a folder to a check of your own, with no model', async () => {
  const { page, troubles, cli } = await arrive({ browser: 'Chromium', database: 'SQLite' });
  await see(page, 'This server was given no model.');
  await inspect(page, 'path-no-model');
  await press(page, 'Start learning');
  await page.getByRole('link', { name: 'Write a check of your own' }).click();

  await page.getByLabel('What it checks').selectOption(tool);
  await page.getByLabel('Add a condition').selectOption('The same call has failed before');
  await see(page, 'Within the limit');
  await inspect(page, 'path-editor');
  await openFirstStop(page);
  await page.goBack();
  expect(await page.getByLabel('Stop it when').inputValue()).toBe(stopWhen);
  await press(page, 'Approve');
  await see(page, 'It is active.');
  await expectApproved(page, cli);
  expect(troubles).toEqual([]);
});
