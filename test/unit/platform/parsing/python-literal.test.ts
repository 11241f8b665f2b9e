import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pythonLiteral } from '../../../../src/platform/parsing/python-literal.js';

it.each<[string, unknown]>([
  [`{'a': None, "b": [True, False,], 3: -1_000.5e1}`, { a: null, b: [true, false], 3: -10_005 }],
  [`("one "  # a remark\r\n 'two')`, 'one two'],
  ['[(1,), (), (1, 2)]', [[1], [], [1, 2]]],
  [String.raw`'it\'s \xe9\u00e9\U0001f600\101 \d #1'`, "it's éé😀A \\d #1"],
  [String.raw`r'\n'`, '\\n'],
  ['"""a "b"\r\nc\\\nd"""', 'a "b"\ncd'],
  [`[Task(name="", steps=[Step(n=1)],)] and the rest`, [{ name: '', steps: [{ n: 1 }] }]],
])('reads %s', (text, value) => expect(pythonLiteral(text)).toEqual(value));

it.each(['[1, 2', '[1 2]', '{"a" 1}', '\nopen("x")', '[NAMES]', '"open', ''])('refuses %j', (text) =>
  expect(() => pythonLiteral(text)).toThrow(/^Expected .* on line \d/),
);

it('reads back any value', () => {
  const written = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
    if (value instanceof Object)
      return `{${Object.entries(value).map((pair) => pair.map(written).join(': '))}}`;
    return value === null
      ? 'None'
      : value === true
        ? 'True'
        : value === false
          ? 'False'
          : JSON.stringify(value);
  };
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(JSON.stringify(pythonLiteral(written(JSON.parse(text))))).toBe(JSON.stringify(JSON.parse(text)));
    }),
  );
});
