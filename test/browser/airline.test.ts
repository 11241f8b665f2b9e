import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { hold, inspect, open, see, serve } from './browser.js';

const airline = '../shared/data/tau-bench/trajectories/gpt-4o-airline.odd.json.gz';

async function drop(page: Page, file: string) {
  const dataTransfer = await page.evaluateHandle(
    (base64) => {
      const dragged = new DataTransfer();
      dragged.items.add(
        new File([Uint8Array.from(atob(base64), (one) => one.charCodeAt(0))], 'airline.json.gz'),
      );
      return dragged;
    },
    readFileSync(file, 'base64'),
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

async function imported() {
  const folder = scratch();
  const { page, troubles } = await open((await serve(folder)).url);
  await see(page, 'Drop a trace file or a folder here');
  await inspect(page, 'airline-welcome');
  await drop(page, airline);
  await see(page, 'Read 100 runs, 100 of them new.');
  await page.getByRole('link', { name: 'Learn from the runs' }).first().click();
  await page.getByRole('button', { name: 'Start learning' }).click();
  await see(page, '65 of 65');
  await page.keyboard.press('1');
  const cli = async (...words: string[]) => (await unrepeat(folder, [...words, '--json'])).json;
  return { page, troubles, cli };
}

const idIn = (page: Page) => /#\/\w+\/(\w+)/.exec(page.url())?.[1] ?? '';

test('from a dropped file to a faulty step, and to a lesson that is approved and rolled back', async () => {
  const { page, troubles, cli } = await imported();
  await see(page, '65 explained');
  await inspect(page, 'airline-overview');

  const commonest = page.getByRole('region', { name: 'Causes of failure' }).getByRole('link').first();
  const type = await commonest.innerText();
  await commonest.click();
  await see(page, 'Did it come back?');
  await inspect(page, 'airline-type');

  await page
    .getByRole('link', { name: /· step \d+$/ })
    .first()
    .click();
  await see(page, 'What went wrong');
  const { faults } = (await cli('show', idIn(page))).run;
  const fault = faults.find(({ typeName }) => typeName.replaceAll('`', '') === type);
  const step = page.locator('.step.faulty[aria-current="true"]');
  expect(await step.getAttribute('data-step')).toBe(`${fault.step}`);
  expect(await step.innerText()).toContain(fault.reason.replaceAll('`', ''));
  await expect.poll(async () => (await step.boundingBox())?.y).toBeLessThan(600);
  await inspect(page, 'airline-step');
  await page.keyboard.press('b');
  await page.getByRole('region', { name: 'Two runs side by side' }).waitFor();
  await inspect(page, 'airline-side-by-side');

  await page.keyboard.press('4');
  await see(page, 'Not tested yet.');
  await page.keyboard.press('j');
  const id = idIn(page);
  await see(page, `${id} · version 1`);
  await inspect(page, 'airline-queue');
  const inUse = async () =>
    (await cli('lessons', 'list')).lessons.flatMap((one) => (one.status === 'active' ? one.id : []));
  await page.keyboard.press('a');
  await see(page, new RegExp(`Approved “.+” \\(${id}\\)`));
  expect(idIn(page)).not.toBe(id);
  expect(await inUse()).toEqual([id]);

  await page.getByRole('button', { name: 'Active 1' }).click();
  await see(page, `${id} · version 2`);
  await page.keyboard.press('u');
  await see(page, 'back to version 1. It is a candidate.');
  await see(page, `${id} · version 3`);
  expect(await inUse()).toEqual([]);
  await inspect(page, 'airline-rolled-back');
  expect(troubles).toEqual([]);
});

test('a file that is dropped during an import is read after it', async () => {
  const { page, troubles } = await open((await serve(scratch())).url);
  await see(page, 'Drop a trace file or a folder here');
  const release = await hold(page, '**/api/files/*');
  await drop(page, airline);
  await drop(page, airline);
  release();
  await see(page, 'Read 100 runs, 0 of them new.');
  expect(troubles).toEqual([]);
});

test('a run is found, judged and labelled from the keyboard, and `learn` keeps that', async () => {
  const { page, troubles, cli } = await imported();
  await page.keyboard.press('3');
  await page.getByRole('button', { name: 'Passed' }).click();
  await page.keyboard.press('/');
  await Promise.all([
    page.waitForResponse(/search=cancel_reservation/),
    page.keyboard.type('cancel_reservation'),
  ]);
  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByRole('row', { name: 'Failed' }).count()).toBe(0);
  await page.locator('.excerpt mark').first().waitFor();
  await inspect(page, 'airline-search');
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await see(page, 'Lessons that it saw');
  const id = idIn(page);
  const found = page.locator('.step[aria-current="true"]');
  expect(await found.innerText()).toContain('cancel_reservation');
  const step = Number(await found.getAttribute('data-step')) - 2;
  for (const key of 'kkkjl') await page.keyboard.press(key);
  await page.getByLabel('Failure type', { exact: true }).selectOption({ index: 1 });
  await page.getByRole('textbox', { name: 'What went wrong' }).fill('It never asked why.');
  await inspect(page, 'airline-label');
  await page.keyboard.press('Enter');
  await see(page, `Labelled step ${step} of Task`);
  await see(page, 'Failed · person');

  expect(await cli('learn')).toMatchObject({ failures: 66, labels: { person: 1 } });
  expect((await cli('show', id)).run.faults).toMatchObject([{ step, reason: 'It never asked why.' }]);
  await page.keyboard.press('p');
  await see(page, 'Passed · person');
  expect(await cli('learn')).toMatchObject({ failures: 65 });
  expect(troubles).toEqual([]);
});
