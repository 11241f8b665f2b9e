import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { servedModel, unrepeat } from '../support/cli.js';
import type { ServerReply } from '../support/model-server.js';
import { entriesIn, readiness } from '../support/probes.js';
import { scratch } from '../support/scratch.js';
import { scratchPostgres, temporalAddress } from '../support/services.js';
import { command, deferred, eventually, fleet } from './fleet.js';
import { clerk, effectsIn, office } from './office.js';

/** By default on a SQLite file, which the processes of one machine can share. */
function localFleet(folder: string, store = join(folder, 'store.db')) {
  const own = fleet(store);
  onTestFinished(own.dismiss);
  return own;
}

const quiz = () => scratch({ 'quiz.csv': 'input,expected\nQuick,Yes\nSlow,Yes\n' });

test('a side effect that a worker died in is never repeated on a guess, nor on an older word', async () => {
  const folder = office();
  const { flags, hire } = localFleet(folder);
  await Promise.all([hire(), hire(), hire()]);
  const model = await servedModel(clerk);
  const args = [
    'run',
    'office.mjs',
    '--limit',
    '1',
    '--worker-timeout',
    '5s',
    '--json',
    ...model.flags,
    ...flags,
  ];

  for (const [number, more] of [[], ['--assume', 'not-done']].entries()) {
    writeFileSync(join(folder, 'die'), '');
    const { status, json } = await unrepeat(folder, [...args, ...more]);
    expect([status, json.stopped]).toEqual([1, expect.stringMatching(/send_invoice.*--assume done/)]);
    expect(effectsIn(folder)).toHaveLength(number + 1);
  }
  expect((await unrepeat(folder, [...args, '--assume', 'done', '--trials', '3'])).status).toBe(0);
  expect(effectsIn(folder).slice(0, 2)).toEqual(['INV-1000', 'INV-1000']);
});

test('a worker that freezes loses its unit, and does nothing with its reply when it wakes', async () => {
  const folder = office();
  const { flags, hire } = localFleet(folder, scratchPostgres());
  const frozen = await hire();
  const late = deferred<ServerReply>();
  const model = await servedModel((body, number) => (number === 1 ? late.promise : clerk(body)));
  const args = ['run', 'office.mjs', '--limit', '1', '--worker-timeout', '5s', '--json'];
  const job = command(folder, [...args, ...model.flags, ...flags]);
  await eventually(() => expect(model.requests).toHaveLength(1));
  frozen.child.kill('SIGSTOP');
  late.resolve({ calls: [{ name: 'send_invoice', arguments: { invoice: 'INV-9' } }] });
  await hire();
  expect(await job.ended).toMatchObject({ status: 0, json: { passed: 1, modelCalls: 2 } });

  frozen.child.kill('SIGCONT');
  await eventually(async () => expect(await frozen.metric('unrepeat_slots_busy')).toBe(0));
  expect([effectsIn(folder), model.requests.length]).toEqual([['INV-1000'], 3]);
});

test('a job waits for a worker; on SIGTERM that one finishes what it can, and hands back the rest', async () => {
  const folder = quiz();
  const { flags, hire } = localFleet(folder);
  const answer = deferred<string>();
  const model = await servedModel(({ messages }, number) =>
    number > 2 ? 'Yes' : messages.at(-1).content === 'Quick' ? answer.promise : 'hang',
  );
  const args = ['run', 'quiz.csv', '--method', 'single', '--worker-timeout', '1h', '--json'];
  const job = command(folder, [...args, ...model.flags, ...flags]);
  await eventually(() => expect(job.said()).toContain('No worker is running'));

  const key = { UNREPEAT_API_KEY: 'for-one-server' };
  const leaving = await hire(['--grace', '8s', '--base-url', model.url], key);
  await eventually(() => expect(model.requests).toHaveLength(2));
  const statusOf = async (path: string) => (await fetch(`${leaving.url}${path}`)).status;
  expect(await Promise.all(['/healthz', '/other'].map(statusOf))).toEqual([200, 404]);
  await eventually(async () => expect(await readiness(leaving.url)).toEqual({ code: 200, status: 'ok' }));
  leaving.child.kill('SIGTERM');
  await eventually(async () =>
    expect(await readiness(leaving.url)).toEqual({ code: 503, status: 'stopping' }),
  );
  answer.resolve('Yes');
  const { status, stderr } = await leaving.ended;
  const said = entriesIn(stderr).map(({ message }) => message);
  expect([status, said.slice(-2)]).toEqual([0, ['Unit cancelled.', 'Stopped.']]);

  // This one was not told that its key is for that server.
  await hire([], key);
  const ended = await job.ended;
  expect([ended.json.passed, ended.stderr]).toEqual([
    2,
    expect.stringContaining('did not send its UNREPEAT_API_KEY'),
  ]);
  const keys = model.envelopes.map(({ headers }) => headers.authorization);
  expect(keys).toEqual(['Bearer for-one-server', 'Bearer for-one-server', undefined]);
});

test('Ctrl-C ends a job that no worker has taken', async () => {
  const folder = quiz();
  const job = command(folder, [
    'run',
    'quiz.csv',
    '--actor',
    'command:true',
    '--json',
    ...localFleet(folder).flags,
  ]);
  await eventually(() => expect(job.said()).toContain('No worker is running'));
  job.child.kill('SIGINT');
  expect(await job.ended).toMatchObject({ status: 130, json: { total: 2, errors: 2 } });
});

test.each([['worker'], ['learn']])('%s names a namespace that is not there', async (name) => {
  const env = { TEMPORAL_NAMESPACE: 'no-such', UNREPEAT_TEMPORAL: temporalAddress };
  const { status, stderr } = await unrepeat(scratch(), [name], { env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/did not answer for the namespace "no-such"/)]);
});
