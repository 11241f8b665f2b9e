import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { learn } from '../../../src/learn/index.js';
import { lagging } from '../../../src/server/lagging.js';
import { inOwnProcess } from '../../../src/server/own-process.js';
import { ownLine } from '../../../src/traces/formats/own.js';
import { collect, scratch, scratchStore } from '../../support/scratch.js';
import { scratchServer } from '../../support/serving.js';
import { traceOf } from '../learn/runs.js';
import { overcharge, refund } from '../learn/taxonomy/support.js';

async function serving(token?: string) {
  const location = join(scratch(), 'store.db');
  const store = await scratchStore({ location });
  const { url } = await scratchServer({ memory: { store: location }, token });
  async function api(method: string, path: string, body?: object) {
    const response = await fetch(`${url}/api${path}`, {
      method,
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    return { code: response.status, ...(await response.json()) };
  }
  return { url, api, store, location };
}

it('takes a file, a label, a rename and a merge, and `learn` keeps them all', async () => {
  const { api, store, location } = await serving();
  const sketches = [
    { request: 'Hello.', made: [], right: [] },
    overcharge(4),
    overcharge(5),
    refund('Refund me.'),
  ];
  const file = gzipSync(sketches.map((sketch) => ownLine(traceOf(sketch))).join(''));
  expect(await api('POST', '/files/runs.gz', file)).toMatchObject({ added: 4 });
  await api('POST', '/files/..%2Fchat.json', Buffer.from('{"messages":[{"role":"user","content":"Hi"}]}'));
  expect(await collect(store.traces.heads({ passed: null }))).toMatchObject([
    { source: { file: '../chat.json' } },
  ]);
  expect(await api('POST', '/files/a.png', Buffer.from([0, 0, 1]))).toMatchObject({
    code: 400,
    error: { message: expect.stringMatching(/^a\.png: This is a binary file/) },
  });

  await learn(store);
  const [cents, unwanted] = (await api('GET', '/views/overview')).types;
  const [first] = (await api('GET', '/views/trajectories?state=unexplained')).runs;
  const [second] = (await api('GET', `/views/trajectories?type=${cents.id}`)).runs;
  await api('POST', `/trajectories/${first.id}/label`, { passed: true });
  await api('POST', `/trajectories/${second.id}/label`, { passed: false, step: 4, type: unwanted.id });
  expect(await api('POST', `/trajectories/${second.id}/label`, { passed: false, step: 99 })).toMatchObject({
    code: 400,
  });
  await api('PATCH', `/types/${unwanted.id}`, { name: 'Generous', pinned: true });
  const { types } = await learn(store);
  expect(types).toMatchObject([
    { name: 'Generous', pinned: true, count: 2 },
    { id: cents.id, count: 1 },
  ]);

  expect(await api('POST', `/types/${cents.id}/merge`, { into: unwanted.id })).toMatchObject({
    id: unwanted.id,
  });
  expect(await api('GET', `/views/types/${cents.id}`)).toMatchObject({
    name: 'Generous',
    count: 3,
    merged: [cents.name],
  });
  for (const path of ['types', 'lessons', 'trajectories', 'experiments'])
    expect(await api('GET', `/views/${path}/none`)).toMatchObject({ code: 404 });
  const analysis = await inOwnProcess(
    { operation: 'analyse', store: { location } },
    new AbortController().signal,
  );
  expect(analysis.types).toMatchObject([{ id: unwanted.id, tasks: 3 }]);
});

it('gives the page with no token, under a policy that allows nothing from outside, and no data', async () => {
  const { url, api } = await serving('0123456789abcdef');
  const { status, headers } = await fetch(url);
  expect(status).toBe(200);
  expect(headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+'; .*frame-ancestors 'none'$/,
  );
  expect(await api('GET', '/views/status')).toMatchObject({ code: 401 });
  expect((await fetch(url, { headers: { origin: 'https://example.com' } })).status).toBe(403);
});

it('answers with the last analysis while a slow one is redone, and rests between them', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const pending: ((value: number) => void)[] = [];
  const latest = lagging(() => new Promise<number>((done) => pending.push(done)), expect.unreachable);
  expect(await latest('a')).toEqual({ value: undefined, isCurrent: false });
  vi.advanceTimersByTime(10_000);
  pending[0]?.(1);
  await new Promise(setImmediate);
  expect([await latest('a'), await latest('b'), pending.length]).toEqual([
    { value: 1, isCurrent: true },
    { value: 1, isCurrent: false },
    1,
  ]);
  vi.advanceTimersByTime(50_000);
  expect([await latest('b'), pending.length]).toEqual([{ value: 1, isCurrent: false }, 2]);
  vi.useRealTimers();
});

it('puts slow work off while its basis keeps changing, but not for ever', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const work = vi.fn(async () => 1);
  const latest = lagging(work, expect.unreachable, 800);
  async function ask(basis: string) {
    vi.advanceTimersByTime(1000);
    await latest(basis);
    return work.mock.calls.length;
  }
  expect([await ask('a'), await ask('b'), await ask('b')]).toEqual([0, 0, 1]);
  for (let at = 0; at < 30; at++) expect(await ask(`${at}`)).toBe(1);
  expect(await ask('c')).toBe(2);
  vi.useRealTimers();
});
