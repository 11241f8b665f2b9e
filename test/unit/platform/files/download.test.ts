import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Event } from '../../../../src/core/events.js';
import { toScope } from '../../../../src/core/scope.js';
import { buildOnce, cachePath } from '../../../../src/platform/files/cache.js';
import { download, formatBytes, hubFile, missingBytes } from '../../../../src/platform/files/download.js';
import { fileServer, sendRange, sha256 } from '../../../support/file-server.js';
import { scratch } from '../../../support/scratch.js';

const content = Buffer.from(Array.from({ length: 5000 }, (_, i) => i % 251));
const hurried = { attempts: 2, pauseMs: 1, silenceMs: 30_000 };

afterEach(() => vi.unstubAllEnvs());

async function setUp(
  handle: Parameters<typeof fileServer>[0] = (...exchange) => sendRange(content, exchange[0], exchange[1]),
  files = {},
) {
  const server = await fileServer(handle);
  const folder = scratch(files);
  const file = { url: `${server.url}/data?signature=secret`, sha256: sha256(content), bytes: content.length };
  const path = join(folder, 'data');
  const get = (scope = toScope(), patience = hurried) => download(file, path, scope, patience);
  return { folder, file, path, get, ranges: () => server.requests.map(({ headers }) => headers.range) };
}

describe('download', () => {
  test('fetches once for many callers, reports progress, and leaves only the file', async () => {
    const { get, path, folder, ranges } = await setUp();
    const events: Event[] = [];
    const scope = toScope({ emit: (event) => events.push(event) });
    await Promise.all([get(scope), get(scope), get(scope)]);
    expect(readFileSync(path)).toEqual(content);
    expect(readdirSync(folder)).toEqual(['data']);
    expect(ranges()).toEqual([undefined]);
    expect(events).toContainEqual({
      type: 'progress',
      label: 'Downloading data',
      done: 5000,
      total: 5000,
      unit: 'bytes',
    });
  });

  test('keeps what came before an abort, and asks only for the rest', async () => {
    const { get, file, path, ranges } = await setUp((request, response, count) =>
      count === 1 ? response.write(content.subarray(0, 2000)) : sendRange(content, request, response),
    );
    const stop = new AbortController();
    await expect(get(toScope({ signal: stop.signal, emit: () => stop.abort('enough') }))).rejects.toBe(
      'enough',
    );
    expect(await missingBytes(file, path)).toBe(3000);
    await get();
    expect(ranges()).toEqual([undefined, 'bytes=2000-']);
    expect(readFileSync(path)).toEqual(content);
  });

  test('goes on for as long as each broken connection brings something', async () => {
    const { get, path, ranges } = await setUp((_, response, count) =>
      response.writeHead(count === 1 ? 200 : 206).end(content.subarray((count - 1) * 1000, count * 1000)),
    );
    await get();
    expect(ranges()).toHaveLength(5);
    expect(readFileSync(path)).toEqual(content);
  });

  test.each([
    ['the server ignores ranges', content.subarray(0, 100), true],
    ['the first part is damaged', Buffer.alloc(100, 7), false],
    ['the first part is too long', Buffer.alloc(6000, 7), false],
  ])('starts over when %s', async (_, partial, ignoring) => {
    const { get, path } = await setUp(
      (request, response) => (ignoring ? response.end(content) : sendRange(content, request, response)),
      { 'data.partial': partial },
    );
    await get();
    expect(readFileSync(path)).toEqual(content);
  });

  test.each([Buffer.alloc(5000), Buffer.alloc(9000)])('discards other content', async (other) => {
    const { get, folder } = await setUp((_, response) => response.end(other));
    await expect(get()).rejects.toThrow(/does not match its checksum/);
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    [404, 'rejected', 1],
    [429, 'throttled', 2],
    [503, 'overloaded', 2],
  ])('reports a %i as %s, without the query', async (status, kind, attempts) => {
    const { get, ranges } = await setUp((_, response) => response.writeHead(status).end());
    await expect(get()).rejects.toMatchObject({
      kind,
      message: expect.stringContaining(`/data: the server answered ${status}`),
    });
    expect(ranges()).toHaveLength(attempts);
  });

  test('waits as long as a rate limit says, unless that is too long', async () => {
    const limited = (seconds: number) =>
      setUp((_, response) => response.writeHead(429, { ratelimit: `"resolvers";r=0;t=${seconds}` }).end());
    const [brief, long] = [await limited(55), await limited(4000)];
    const events: Event[] = [];
    const stop = new AbortController();
    const emit = (event: Event) => {
      events.push(event);
      setTimeout(() => stop.abort('enough'), 50);
    };
    await expect(brief.get(toScope({ signal: stop.signal, emit }))).rejects.toBe('enough');
    expect(events).toEqual([
      { type: 'warning', message: expect.stringMatching(/429\. Trying again in 55 s/) },
    ]);
    await expect(long.get()).rejects.toMatchObject({ kind: 'throttled' });
    expect([brief.ranges().length, long.ranges().length]).toEqual([1, 1]);
  });

  test('gives up on a silent server', async () => {
    const { get } = await setUp(() => {});
    await expect(get(toScope(), { ...hurried, silenceMs: 30 })).rejects.toMatchObject({ kind: 'timeout' });
  });

  test('finds hub files at HF_ENDPOINT', () => {
    vi.stubEnv('HF_ENDPOINT', 'http://127.0.0.1:9/');
    vi.stubEnv('HF_TOKEN', 'made-up');
    expect(hubFile('a/b', 'refs/pr/1', 'x y/z.gguf')).toEqual({
      url: 'http://127.0.0.1:9/a/b/resolve/refs%2Fpr%2F1/x%20y/z.gguf',
      headers: { authorization: 'Bearer made-up' },
    });
  });

  test('writes sizes for people', () => {
    expect([1, 999_600, 269e6, 999.6e6, 3.42e9].map(formatBytes)).toEqual([
      '1 kB',
      '1 MB',
      '269 MB',
      '1.0 GB',
      '3.4 GB',
    ]);
  });
});

describe('the cache', () => {
  const write = (draft: string) => writeFile(draft, 'whole');

  test('is where UNREPEAT_CACHE says', () => {
    vi.stubEnv('UNREPEAT_CACHE', 'here');
    expect(cachePath('a')).toBe(join(process.cwd(), 'here', 'a'));
  });

  test('keeps nothing of a failed build', async () => {
    const folder = scratch();
    const failing = (draft: string) => write(draft).then(() => Promise.reject(new Error('halfway')));
    await expect(buildOnce(join(folder, 'x'), toScope(), failing)).rejects.toThrow('halfway');
    expect(readdirSync(folder)).toEqual([]);
  });

  test('lets one waiter take over from a process that has long been silent', async () => {
    const folder = scratch({ 'x.draft-old': 'half' });
    mkdirSync(join(folder, 'x.building'));
    utimesSync(join(folder, 'x.building'), 0, Date.now() / 1000 - 120);
    const build = vi.fn(write);
    await Promise.all([1, 2, 3, 4].map(() => buildOnce(join(folder, 'x'), toScope(), build)));
    expect(build).toHaveBeenCalledOnce();
    expect(readdirSync(folder)).toEqual(['x']);
  });

  test('waits for a living process until aborted', async () => {
    const folder = scratch();
    mkdirSync(join(folder, 'x.building'));
    const scope = toScope({ signal: AbortSignal.timeout(150) });
    await expect(buildOnce(join(folder, 'x'), scope, write)).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(existsSync(join(folder, 'x.building'))).toBe(true);
  });

  test('says what to set when it cannot be written', async () => {
    const file = join(scratch(), 'file');
    writeFileSync(file, '');
    await expect(buildOnce(join(file, 'a', 'x'), toScope(), write)).rejects.toThrow(/set UNREPEAT_CACHE/);
  });
});
