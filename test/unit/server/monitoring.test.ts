import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { logTo } from '../../../src/platform/monitoring/log.js';
import { unrepeat } from '../../support/cli.js';
import { entriesIn, metric, readiness } from '../../support/probes.js';
import { scratch } from '../../support/scratch.js';
import { listening, post, provider, scratchServer, storeWith } from '../../support/serving.js';

test('health and readiness need no token, and metrics do', async () => {
  const token = 'a-token-of-some-length';
  const { url } = await scratchServer({ token, memory: { store: (await storeWith()).location } });
  const statusOf = async (path: string) => (await fetch(`${url}${path}`)).status;
  expect(await Promise.all(['/healthz', '/metrics', '/api/status'].map(statusOf))).toEqual([200, 401, 401]);
  await expect.poll(() => readiness(url)).toEqual({ code: 200, status: 'ok' });

  const headers = { authorization: `Bearer ${token}` };
  await (await fetch(`${url}/api/trajectories/morwenna`, { headers })).text();
  const page = await (await fetch(`${url}/metrics`, { headers })).text();
  expect(
    page.split('\n').filter((line) => line.startsWith('unrepeat_request_duration_seconds_count')),
  ).toEqual([
    'unrepeat_request_duration_seconds_count{route="api",status="401"} 1',
    'unrepeat_request_duration_seconds_count{route="api",status="404"} 1',
  ]);
  expect(page).toContain('process_resident_memory_bytes');
  expect(page).not.toContain('morwenna');
});

test('with no store a server is not ready, unless it is a proxy', async () => {
  const memory = { store: join(scratch({ 'store.db': 'This is no database. '.repeat(10) }), 'store.db') };
  const [plain, proxy] = [
    await scratchServer({ memory }),
    await scratchServer({ memory, upstream: (await provider()).url }),
  ];
  expect(await readiness(plain.url)).toEqual({ code: 503, status: 'unready', away: ['store'] });
  expect((await fetch(`${plain.url}/healthz`)).status).toBe(200);
  expect(await readiness(proxy.url)).toEqual({ code: 200, status: 'ok' });
});

test('on SIGTERM `serve` takes no more, ends the reply under way, stores it and logs it', async () => {
  const held: ServerResponse[] = [];
  const upstream = await listening((_, response) => void held.push(response));
  const { location, store } = await storeWith();
  const flags = ['--upstream', upstream, '--store', location, '--log-format', 'json', '--json'];
  const server = unrepeat(scratch(), ['serve', '--port', '0', ...flags]);
  onTestFinished(() => void server.child.kill('SIGKILL'));
  const { url } = JSON.parse((await once(server.child.stdout, 'data'))[0]);
  const reply = post(`${url}/v1/chat/completions`, {
    messages: [{ role: 'user', content: 'Morwenna here' }],
  });
  await expect.poll(() => held).toHaveLength(1);
  expect(await metric(url, 'unrepeat_requests_open')).toBe(1);

  server.child.kill('SIGTERM');
  const isReady = () =>
    readiness(url).then(
      ({ code }) => code === 200,
      () => false,
    );
  await expect.poll(isReady).toBe(false);
  const completion = {
    choices: [{ message: { role: 'assistant', content: 'Hello' }, finish_reason: 'stop' }],
  };
  held[0]!.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(completion));
  expect(await (await reply).json()).toEqual(completion);

  const { status, stderr } = await server;
  expect([status, await store.traces.count()]).toMatchObject([0, { unknown: 1 }]);
  expect(entriesIn(stderr)).toContainEqual(
    expect.objectContaining({ level: 'info', method: 'POST', route: 'proxy', status: 200 }),
  );
  expect(stderr).not.toContain('Morwenna');
});

test('an entry of a log is one line with no secret, in either format', () => {
  const lines: string[] = [];
  for (const format of ['text', 'json'] as const) {
    const log = logTo((line) => lines.push(line), format);
    log('error', 'No answer from\npostgres://app:hunter2@db/app', {
      unit: 'next phase',
      ms: 5,
      url: undefined,
    });
  }
  expect(lines[0]).toMatch(/^\S+Z error No answer from postgres:\S+ unit="next phase" ms=5\n$/);
  expect(entriesIn(lines[1]!)).toMatchObject([{ level: 'error', unit: 'next phase', ms: 5 }]);
  expect(lines.join()).not.toContain('hunter2');
});

test('a fault at the start is an entry of the log too', async () => {
  const { status, stderr } = await unrepeat(scratch(), ['worker', '--log-format', 'json']);
  expect([status, entriesIn(stderr)]).toMatchObject([
    2,
    [{ level: 'error', message: expect.stringContaining('needs --temporal') }],
  ]);
});
