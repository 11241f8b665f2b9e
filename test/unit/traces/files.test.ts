import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { expansion, mebibyte } from '../../../src/platform/files/text-file.js';
import { maxDepth } from '../../../src/platform/parsing/json-text.js';
import { scratch } from '../../support/scratch.js';
import { outline } from '../../support/traces.js';
import { asked, chat, fixtures, inspectLog, lines, sorry, spans, story } from './fixtures/index.js';
import { readAll, readContent } from './support.js';

const records = ['a', 'é', '日'].map((id) => ({ id, messages: chat }));
const plain = lines(...records);
const good = lines(records[0]);
const idsIn = ({ traces }: Awaited<ReturnType<typeof readAll>>) => traces.map(({ source }) => source.id);
const row = (id: string, separator = ',') =>
  `${id}${separator}"${JSON.stringify(chat).replaceAll('"', '""')}"`;

test.each(
  Object.entries({
    'BOM, CRLF and blank lines': `\uFEFF\r\n${plain.replaceAll('\n', '\r\n \r\n')}`,
    'CR alone': plain.replaceAll('\n', '\r'),
    'UTF-16': Buffer.from(`\uFEFF${plain}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\uFEFF${plain}`, 'utf16le').swap16(),
    'an array': JSON.stringify(records),
    'a pretty array': JSON.stringify(records, null, 2),
    'pretty records': records.map((record) => JSON.stringify(record, null, '\t')).join('\n'),
    'an envelope': JSON.stringify({ page: 1, data: records }),
    'joined gzip files': Buffer.concat(records.map((record) => gzipSync(lines(record)))),
    "Python's NaN": plain.replaceAll('{"id":"', '{"cost":NaN,"id":"'),
    'CSV with a title and semicolons': [
      'My runs',
      '',
      'ID;Messages',
      ...records.map(({ id }) => row(id, ';')),
    ].join('\r\n'),
  }),
)('reads the same from %s', async (_name, content) => {
  const read = await readContent(content);
  expect(read.skipped).toEqual([]);
  expect(idsIn(read)).toEqual(['a', 'é', '日']);
  expect(read.traces.map(outline)).toEqual([story, story, story]);
});

test('reads server-sent events, and a table with a message on each row', async () => {
  const [events, steps] = fixtures['an OpenAI stream']!;
  const sent = `: hello\n\n${events.map((event) => `data: ${lines(event)}\n`).join('')}data: [DONE]\n`;
  expect((await readContent(sent)).traces.map(outline)).toEqual([steps]);
  const table = await readContent('conversation_id,role,content\n1,user,Hi\n2,user,Yo\n1,assistant,Hello');
  expect(table.traces.map(outline).sort()).toEqual([['user: Hi', 'assistant: Hello'], ['user: Yo']]);
});

test('reads OTLP in protobuf, bare or with its length before it', async () => {
  const field = (number: number, ...content: (Buffer | string)[]) => {
    const body = Buffer.concat(content.map((part) => Buffer.from(part)));
    const length = body.length < 128 ? [body.length] : [(body.length & 127) | 128, body.length >> 7];
    return Buffer.concat([Buffer.from([(number << 3) | 2, ...length]), body]);
  };
  const pair = (key: string, value: object) =>
    field(9, field(1, key), field(2, field(1, JSON.stringify([value]))));
  const span = [field(1, Buffer.alloc(16, 0xab)), field(2, Buffer.alloc(8, 1)), field(5, 'chat')];
  const request = field(
    1,
    field(2, field(2, ...span, pair('gen_ai.input.messages', asked), pair('gen_ai.output.messages', sorry))),
  );
  for (const content of [
    request,
    Buffer.concat([Buffer.from([0, 0, request.length >> 8, request.length & 255]), request]),
  ]) {
    const read = await readContent(content);
    expect(idsIn(read)).toEqual(['ab'.repeat(16)]);
    expect(read.traces.map(outline)).toEqual([['user: Lend 7', 'assistant: Sorry']]);
  }
});

describe('an Inspect archive', () => {
  /** Zstandard allows a block that is not compressed. */
  const zstandard = (content: Buffer) => {
    const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, 0, 0, 0]);
    head.writeUIntLE((content.length << 3) | 1, 6, 3);
    return Buffer.concat([head, content]);
  };
  function zip(files: Record<string, unknown>, method: number, pack: (content: Buffer) => Buffer) {
    const [bodies, directory]: [Buffer[], Buffer[]] = [[], []];
    const header = (signature: string, length: number) =>
      Buffer.from(signature.padEnd(length, '\0'), 'latin1');
    for (const [name, value] of Object.entries(files)) {
      const packed = pack(Buffer.from(JSON.stringify(value)));
      const entry = header('PK\x01\x02', 46);
      entry.writeUInt16LE(method, 10);
      entry.writeUInt32LE(packed.length, 20);
      entry.writeUInt16LE(name.length, 28);
      entry.writeUInt32LE(Buffer.concat(bodies).length, 42);
      directory.push(entry, Buffer.from(name));
      bodies.push(header('PK\x03\x04', 30), packed);
    }
    const end = header('PK\x05\x06', 22);
    end.writeUInt32LE(Buffer.concat(bodies).length, 16);
    return Buffer.concat([...bodies, ...directory, end]);
  }
  const files = { 'header.json': { eval: inspectLog.eval }, 'samples/1_epoch_1.json': inspectLog.samples[0] };

  test.each([
    ['deflate', 8, deflateRawSync],
    ['Zstandard', 93, zstandard],
  ])('is read in %s', async (_name, method, pack) => {
    const { traces } = await readContent(zip(files, method, pack));
    expect(traces).toMatchObject([{ verdict: { passed: false }, reference: { output: 'Lent' } }]);
  });

  test('is refused when it is cut short', async () => {
    const { skipped } = await readContent(zip(files, 8, deflateRawSync).subarray(0, -30));
    expect(skipped[0]?.reason).toContain('damaged');
  });
});

describe('a bad record', () => {
  const problems = async (content: string | Buffer) => {
    const { traces, skipped } = await readContent(content);
    return [traces.length, ...skipped.map(({ line, reason }) => `${line} ${reason.slice(0, 20)}`)];
  };

  test('is named by its line, and the rest is kept', async () => {
    const bad = ['oops\n', good.slice(0, 40), '\n', good, '{"a":1}\n', lines({ messages: [asked, 7] })];
    expect(await problems([good, ...bad, good, good.slice(0, 30)].join(''))).toEqual([
      3,
      '2 This is not valid JS',
      '3 This is not valid JS',
      '5 This is in no known ',
      '6 Message 1 needs a ro',
      '8 The file ends in the',
    ]);
  });

  test('is blamed on a newer release only where it names a later format', async () => {
    const manifest = { name: 'shop', dependencies: { unrepeat: '^0.1.0' } };
    expect(await problems(JSON.stringify(manifest))).toEqual([0, '1 This is in no known ']);
    expect(await problems('{"unrepeat":2}')).toEqual([0, '1 A newer release of u']);
  });

  test('costs an array, a table or a gzip file nothing else', async () => {
    const array = `[\n  ${good.trim()},\n  {"id": "cut,\n  ${good.trim()}\n]`;
    expect(await problems(array)).toEqual([2, '3 This is not valid JS']);
    expect(await problems(['id,messages', row('a'), 'b,x,y', row('c')].join('\n'))).toEqual([
      2,
      '3 The row has more cel',
    ]);
    expect(await problems(gzipSync(plain, { level: 0 }).subarray(0, -30))).toEqual([
      2,
      '3 The file ends in the',
    ]);
  });

  test('is one that nests past the limit', async () => {
    const nested = (depth: number) => `{"a":${'['.repeat(depth)}${']'.repeat(depth)},${good.slice(1)}`;
    expect(await problems(nested(maxDepth - 1) + nested(100_000) + good)).toEqual([
      2,
      '2 The record nests dee',
    ]);
  });

  test.each([
    ['text', 'Dear diary,\ntoday\n', 'This is not valid JSON. This is in no known format. Save each run'],
    ['other JSON', lines({ a: 1 }, { a: 2 }), 'docs/traces.md'],
    ['a binary file', 'GIF89a\0\0\x01\0', 'Export the traces as JSON'],
    ['a Parquet file that is cut short', 'PAR1\0\0\x01\0', 'Parquet file is damaged'],
    ['an empty file', '', 'holds no records'],
  ])('is reported once for %s', async (_name, content, reason) => {
    expect((await readContent(content)).skipped).toMatchObject([{ reason: expect.stringContaining(reason) }]);
  });
});

test('refuses gzip that expands past the limit', async () => {
  const { free } = expansion;
  onTestFinished(() => void Object.assign(expansion, { free }));
  expansion.free = mebibyte;
  const bomb = gzipSync(Buffer.alloc(4 * mebibyte, 'x'));
  const { traces, skipped } = await readContent(Buffer.concat([gzipSync(good), bomb]));
  expect(traces).toHaveLength(1);
  expect(skipped.at(-1)?.reason).toContain('expands more than 500 times');
});

describe('paths', () => {
  function tree() {
    const outside = scratch({ 'private.jsonl': lines({ id: 'private', messages: chat }) });
    const folder = scratch({
      'a.jsonl': good,
      '.hidden.jsonl': plain,
      'notes.md': 'Hello',
      'broken.json': 'Hello',
    });
    mkdirSync(join(folder, 'deep'));
    writeFileSync(join(folder, 'deep', 'b.jsonl'), lines(records[1]));
    symlinkSync(outside, join(folder, 'linked'));
    symlinkSync(join(outside, 'private.jsonl'), join(folder, 'link.jsonl'));
    return folder;
  }

  test('name each file once, open nothing outside them, and mention what is not read', async () => {
    const folder = tree();
    const read = await readAll([folder, join(folder, 'a.jsonl')]);
    expect(idsIn(read)).toEqual(['a', 'é']);
    expect(read.skipped.map(({ file }) => basename(file))).toEqual([
      'broken.json',
      '.hidden.jsonl',
      'link.jsonl',
      'linked',
      'notes.md',
    ]);
    expect(idsIn(await readAll(join(folder, '**/*.jsonl')))).toEqual(['a', 'é']);
  });

  test('must exist', async () => {
    await expect(readAll(join(tree(), 'gone'))).rejects.toThrow('no such file or folder');
    await expect(readAll(join(tree(), '*.txt'))).rejects.toThrow('No file matches');
  });

  test('may spread one trace over several files', async () => {
    const { traces } = await readAll(
      scratch({ a: lines(...spans.slice(0, 2)), b: lines(...spans.slice(2)) }),
    );
    expect(traces.map(outline)).toEqual([fixtures.OTLP![1]]);
  });
});
