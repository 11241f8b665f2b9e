import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Path, withInserts, withInsertsInText } from '../../../../src/platform/parsing/json-insert.js';

const stringsIn = (value: unknown, path: Path = []): Path[] =>
  typeof value === 'string'
    ? [path]
    : Object.entries(value ?? {}).flatMap(([key, part]) =>
        stringsIn(part, [...path, Array.isArray(value) ? Number(key) : key]),
      );

it('gives in text what it gives in values, for any JSON', () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '{', ']', ',', ':', '\n', 'é', 'a') });
  const value = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(tricky, fc.array(fc.oneof(tricky, fc.dictionary(tricky, tricky)))),
  );
  fc.assert(
    fc.property(value, tricky, fc.nat(2), (given, text, indent) => {
      const json = JSON.stringify(given, null, indent);
      const inserts = stringsIn(given).flatMap((path, at) =>
        at % 2 === 0 ? { path, before: text, after: `${text}.` } : [],
      );
      expect(withInsertsInText(json, inserts)).toBe(
        JSON.stringify(withInserts(given, inserts), null, indent),
      );
    }),
    { numRuns: 300 },
  );
});

it('keeps every other byte, and goes by the last of two equal keys', () => {
  const json = '{"seed": 9007199254740993, "2":1.0,"1":"\\u00e9", "a":"x", "\\u0061": "y"}';
  expect(withInsertsInText(json, [{ path: ['a'], before: '$&', after: '"' }])).toBe(
    json.replace('"y"', () => '"$&y\\""'),
  );
});

it('adds items to a list alike in text and in values, beside text that it adds', () => {
  const items = fc.array(fc.tuple(fc.jsonValue(), fc.boolean()), { minLength: 1 });
  fc.assert(
    fc.property(items, fc.nat(2), (marked, indent) => {
      const given = { list: marked.map(([rest]) => ({ rest, text: 'b' })) };
      const inserts = marked.flatMap(([, isMarked], at) => [
        ...(isMarked ? [{ path: ['list', at], next: [{ at }] }] : []),
        { path: ['list', at, 'text'], before: 'a', after: 'c' },
      ]);
      const expected = marked.flatMap(([rest, isMarked], at) => [
        { rest, text: 'abc' },
        ...(isMarked ? [{ at }] : []),
      ]);
      const fromText = JSON.parse(withInsertsInText(JSON.stringify(given, null, indent), inserts));
      for (const result of [fromText, withInserts(given, inserts)])
        expect(JSON.stringify(result)).toBe(JSON.stringify({ list: expected }));
    }),
  );
});
