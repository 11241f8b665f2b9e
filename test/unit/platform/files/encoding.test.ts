import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readConfig } from '../../../../src/cli/config/file.js';
import { changeFile, readIdentity } from '../../../../src/lab/identity/folder.js';
import { editableText } from '../../../../src/platform/files/encoding.js';
import { asUtf8, readText } from '../../../../src/platform/files/text-file.js';
import { jsonRecords } from '../../../../src/platform/parsing/json-records.js';
import { eventRecords } from '../../../../src/platform/parsing/server-sent-events.js';
import { scratch } from '../../../support/scratch.js';

const raw = (text: string) => Buffer.from(text, 'latin1');
const fileOf = (bytes: Buffer) => join(scratch({ file: bytes }), 'file');
const byByte = (bytes: Buffer) => asUtf8(Readable.from([...bytes].map((one) => Buffer.of(one))));
async function all<T>(items: AsyncIterable<T>) {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}

const json = '{"model":"café – 5 €"}';
const unicode = {
  'UTF-8': (text: string) => Buffer.from(text),
  'marked UTF-8': (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'big-endian UTF-16': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test.each([
  ...Object.entries(unicode).map(([name, save]) => [name, save(json)] as const),
  ['Windows-1252', raw('{"model":"caf\xe9 \x96 5 \x80"}')] as const,
])('every reader gets the same text from %s', async (_name, bytes) => {
  expect(await readText(fileOf(bytes))).toBe(json);
  expect(readConfig(fileOf(bytes)).settings).toEqual(JSON.parse(json));
  expect(await all(jsonRecords(byByte(bytes)))).toMatchObject([{ value: JSON.parse(json) }]);
  const identity = await readIdentity(scratch({ 'SOUL.md': bytes }));
  expect(identity['SOUL.md']?.replace('\ufeff', '')).toBe(json);
});

test('a stray zero does not cost the whole file', async () => {
  expect(await readText(fileOf(raw('a,b\0\nc,d')))).toBe('a,b\0\nc,d');
});

const unreadable = {
  'Windows-1251': raw('\xe7\xe0\xea\xe0\xe7'),
  'Shift JIS': raw('\x92\x8d\x95\xb6'),
  'damaged UTF-8': raw('caf\xc3\xa9 \xff'),
};

test.each(
  Object.entries({
    ...unreadable,
    'unmarked UTF-16': Buffer.from('text', 'utf16le'),
    'damaged marked UTF-8': raw('\xef\xbb\xbfcaf\xe9 au lait'),
    'half a UTF-16 character': raw('\xff\xfea\0b'),
  }),
)('%s is refused, not garbled', async (_name, bytes) => {
  await expect(readText(fileOf(bytes))).rejects.toThrow(/^Cannot read .*file\. .* as UTF-8\.$/);
  await expect(readIdentity(scratch({ 'SOUL.md': bytes }))).rejects.toThrow(/SOUL\.md.* as UTF-8/);
});

test.each(Object.entries(unreadable))(
  'a record in %s is named, and the next is read',
  async (_name, text) => {
    const bytes = Buffer.concat([raw('{"a":"'), text, raw('"}\n{"a":2}\n')]);
    expect(await all(jsonRecords(byByte(bytes)))).toMatchObject([
      { line: 1, problem: expect.stringContaining('Save it as UTF-8') },
      { line: 2, value: { a: 2 } },
    ]);
  },
);

test('an event may have several data lines, and must be UTF-8', async () => {
  const events = await all(eventRecords(byByte(Buffer.from('data: {"a":\ndata: "é"}\n\n'))));
  expect(events).toMatchObject([{ value: { a: 'é' } }]);
  await expect(all(eventRecords(byByte(raw('data: {"a":"\xe9"}\n\n'))))).rejects.toThrow('not valid UTF-8');
});

test('a Windows-1252 file takes the characters that it can hold, and no others', async () => {
  const folder = scratch({ 'SOUL.md': raw('# Me\n- caf\xe9\n') });
  await changeFile(folder, 'SOUL.md', { line: '- “5 €”', after: '- café' });
  await expect(changeFile(folder, 'SOUL.md', { line: '- 注文', after: '- café' })).rejects.toThrow(
    /SOUL\.md was not changed.*Save it as UTF-8/,
  );
  expect(readFileSync(join(folder, 'SOUL.md'))).toEqual(raw('# Me\n- caf\xe9\n- \x935 \x80\x94\n'));
});

test('unchanged text is written back byte for byte', () => {
  const text = fc.string({ unit: 'grapheme' });
  const property = fc.property(text, fc.constantFrom(...Object.values(unicode)), (words, save) => {
    const file = editableText(save(words));
    expect(file.encode(file.text)).toEqual(save(words));
  });
  fc.assert(property, { seed: 1 });
});
