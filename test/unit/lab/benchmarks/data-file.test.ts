import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { toScope } from '../../../../src/core/scope.js';
import { rowsOf } from '../../../../src/lab/benchmarks/data-file.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratch } from '../../../support/scratch.js';

const content = '{"n":1}\n{"n":2}\n';
const rows = [{ n: 1 }, { n: 2 }];

async function served(body: string) {
  const seen = { requests: 0 };
  const server = createServer((_request, response) => {
    seen.requests++;
    response.end(body);
  });
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close());
  vi.stubEnv('UNREPEAT_CACHE', scratch());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/rows.jsonl`;
  const file = {
    path: 'set/rows.jsonl',
    official: { url, sha256: createHash('sha256').update(content).digest('hex') },
  };
  const read = (data?: string) =>
    rowsOf(file, z.object({ n: z.number() }), { data, scope: toScope(), models: () => scriptedModel([]) });
  return { read, seen };
}

it('downloads once', async () => {
  const { read, seen } = await served(content);
  expect([await read(), await read(), seen.requests]).toEqual([rows, rows, 1]);
});

it('refuses a download that differs', async () => {
  await expect((await served('{"n":3}\n')).read()).rejects.toThrow(/checksum.*--data/);
});

it('reads a folder instead, and names what is wrong with it', async () => {
  const { read, seen } = await served(content);
  expect(
    await read(scratch({ 'rows.jsonl.gz': gzipSync(`\uFEFF${content.replaceAll('\n', '\r\n\r\n')}`) })),
  ).toEqual(rows);
  await expect(read(scratch())).rejects.toThrow(/holds neither set\/rows.jsonl nor rows.jsonl/);
  await expect(read(scratch({ 'rows.jsonl': '{"n":1}\n{"m":2}' }))).rejects.toThrow(
    /rows.jsonl:2 is not a row.*\(n:/,
  );
  expect(seen.requests).toBe(0);
});
