import { join } from 'node:path';
import { expect, it } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { refund, runOf } from '../unit/learn/checks/runs.js';

it('writes, shows and back-tests a check from the command line', async () => {
  const folder = scratch();
  const location = join(folder, 'store.db');
  const run = (...args) => unrepeat(folder, [...args, '--store', location]);
  const add = (stopWhen) =>
    run('lessons', 'add', 'Ask.', '--check-tool', 'refund', '--stop-when', stopWhen, '--json');

  expect(await add('args.amount >')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('column 14'),
  });
  const [{ id }] = (await add('args.amount > 200')).json.lessons;
  expect(await run('lessons', 'backtest')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no runs'),
  });

  const store = await scratchStore({ location });
  await store.traces.add([runOf('1', false, [refund(300)]), runOf('2', true, [refund(150)])]);
  expect(await run('lessons', 'backtest', '--json')).toMatchObject({
    status: 0,
    json: { lessons: [{ id, failedRuns: 1, passedRuns: 0 }] },
  });

  await run('lessons', 'edit', id, '--stop-when', 'args.amount > 100');
  expect((await run('show', id)).stdout).toMatch(
    /Stops refund when: args.amount > 100[^$]*args.amount > 200/,
  );
  const { status, stdout } = await run('lessons', 'backtest');
  expect(status).toBe(3);
  expect(stdout).toMatch(/falsely stops 1 of 1[^$]*False stops[^$]*args.amount is 150/);

  await run('lessons', 'edit', id, '--stop-when', '');
  expect((await run('lessons', 'list')).stdout).not.toContain('Stops');
});
