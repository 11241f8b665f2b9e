import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import Libsql from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { servedModel } from '../../support/cli.js';
import { scratch, scratchStore } from '../../support/scratch.js';
import { post, provider, scratchMemory, scratchServer, storeWith } from '../../support/serving.js';

const request = { messages: [{ role: 'user', content: 'A refund' }] };
const ask = async (url: string, send = fetch, body: unknown = request) =>
  (await (await post(`${url}/chat/completions`, body, {}, send)).json()).choices[0].message.content;

/** The file alone, with no connection to it. */
async function closedStore() {
  const { store, location } = await storeWith('Refund in cents.');
  await store.close();
  const copy = join(scratch({ 'store.db': readFileSync(location) }), 'store.db');
  return copy;
}

function locking(location: string, sql: string) {
  const database = new Libsql(location);
  database.exec(sql);
  onTestFinished(() => void database.close());
  return database;
}

const rewritten = (location: string, change: (bytes: Buffer) => Buffer) =>
  writeFileSync(location, change(readFileSync(location)));

describe("the host's request succeeds, with one warning", () => {
  it.each([
    ['locked for writing', /locked/, true, (file) => locking(file, 'begin immediate')],
    [
      'locked for reading too',
      /locked/,
      false,
      (file) => locking(file, 'pragma locking_mode = exclusive; begin exclusive'),
    ],
    // SQLite takes a file for read-only by this byte of its header, as it does by permissions, which root ignores.
    ['read-only', /cannot be written/, true, (file) => rewritten(file, (bytes) => bytes.fill(3, 18, 19))],
    ['corrupt', /damaged/, false, (file) => rewritten(file, (bytes) => bytes.fill(7, 100))],
  ])('when the store is %s', async (_, cause, isAdvised, spoil) => {
    const [location, upstream] = await Promise.all([closedStore(), provider()]);
    spoil(location);
    const memory = scratchMemory({ store: location });
    for (let time = 0; time < 3; time++) expect(await ask(upstream.url, recallFetch(memory))).toBe('Done.');
    // A write waits for the lock before it warns, so no warning yet means that no request waited with it.
    if (isAdvised && /locked/.test(`${cause}`)) expect(memory.warnings).toEqual([]);
    expect([await memory.flush(), await memory.report('c', { passed: false })]).toEqual([false, false]);
    expect(memory.warnings).toEqual([expect.stringMatching(cause)]);
    expect(upstream.requests.map(({ text }) => text.includes('in cents'))).toEqual(Array(3).fill(isAdvised));
  });

  it('when the disk is full, and the host can still exit', async () => {
    const [location, upstream] = await Promise.all([closedStore(), provider()]);
    const host = `
      const { openMemory, recallFetch } = await import(${JSON.stringify(resolve('dist/index.js'))});
      const memory = openMemory({ store: process.argv[1], onWarning: (message) => console.log('warning') });
      for (let time = 0; time < 3; time++) {
        const body = JSON.stringify({ messages: [{ role: 'user', content: 'word '.repeat(200000) }] });
        console.log((await (await recallFetch(memory)(process.argv[2], { method: 'POST', body })).json()).object);
        await memory.flush();
      }`;
    const program = [
      process.execPath,
      '--input-type=module',
      '-e',
      host,
      location,
      `${upstream.url}/chat/completions`,
    ];
    const child = spawn('sh', ['-c', 'ulimit -f 600; exec "$@"', 'sh', ...program]);
    expect((await text(child.stdout)).trim().split('\n')).toEqual([
      'chat.completion',
      'warning',
      'chat.completion',
      'chat.completion',
    ]);
  });

  it('when the embedder hangs, and only the first request waits', async () => {
    const [{ location }, upstream] = await Promise.all([storeWith('Refund in cents.'), provider()]);
    const asked: string[] = [];
    const embedder = { name: 'stuck', embed: (texts) => new Promise<never>(() => asked.push(...texts)) };
    const memory = scratchMemory({ store: location, embedder, waitMs: 2000 });
    for (let time = 0; time < 3; time++) await ask(upstream.url, recallFetch(memory));
    expect(upstream.requests.every(({ text }) => text.includes('in cents'))).toBe(true);
    expect(asked.filter((one) => one === 'A refund')).toHaveLength(1);
    expect(memory.warnings).toEqual([expect.stringMatching(/embedder did not answer/)]);
  });

  it('when the reflector is down, and the model is given up after three rounds', async () => {
    const [{ location, store }, upstream, reflector] = await Promise.all([
      storeWith(),
      provider(),
      servedModel(() => ({ status: 500 })),
    ]);
    const learning = {
      model: 'compatible:m',
      baseUrl: reflector.url,
      maxTokens: 1e6,
      patience: { retries: 0 },
    };
    const { url, messages } = await scratchServer({
      upstream: upstream.url,
      memory: { store: location },
      learning,
    });
    const counts: number[] = [];
    for (let round = 0; round < 4; round++) {
      expect(await ask(`${url}/v1`)).toBe('Done.');
      const [learned, answer] = await Promise.all([post(`${url}/api/learn`, {}), ask(`${url}/v1`)]);
      expect([learned.status, answer]).toEqual([200, 'Done.']);
      counts.push(reflector.requests.length);
    }
    expect(counts[3]).toBe(counts[2]);
    expect(counts[2]).toBeGreaterThan(counts[1]!);
    expect(messages.map((message) => message.slice(0, 21))).toEqual([
      "The model's part of l",
      'The model did nothing',
    ]);
    expect(await store.lessons.list()).toEqual([]);
  });

  it.each([
    ['{"messages":[1]}', '{"messages":[{"role":"user","content":"Hi"},true]}'],
    ['{', ''],
  ])('when we cannot read the request: %s', async (...bodies) => {
    const memory = scratchMemory({ store: ':memory:' });
    const send = recallFetch(memory, { fetch: async (_, init) => new Response(init?.body) });
    for (const body of bodies)
      expect(await (await post('http://localhost/v1/messages', body, {}, send)).text()).toBe(body);
    expect(memory.warnings).toHaveLength(1);
  });
});

it('stores what it held once the lock is gone, even if the host then simply ends', async () => {
  const location = await closedStore();
  const lock = locking(location, 'begin immediate');
  const host = `
    const { openMemory } = await import(${JSON.stringify(resolve('dist/attach/memory/index.js'))});
    const memory = openMemory({ store: process.argv[1], onWarning() {} });
    await memory.record('c', [{ role: 'user', content: 'Hi' }]);
    console.log(await memory.flush());
    await memory.report('c', { passed: false });
    process.stdin.resume();`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', host, location]);
  expect(`${await once(child.stdout, 'data')}`).toBe('false\n');
  lock.exec('rollback');
  await once(child.stdin.end() && child, 'exit');
  expect(await (await scratchStore({ location })).traces.count()).toEqual({
    passed: 0,
    failed: 1,
    unknown: 0,
  });
});

it('opens nothing before it is used', () => {
  const location = join(scratch(), 'store.db');
  recallFetch(scratchMemory({ store: location }));
  expect(existsSync(location)).toBe(false);
});
