import fc from 'fast-check';
import { expect, it } from 'vitest';
import { learnView } from '../../../src/cli/views/learn.js';
import { disguised } from '../../../src/learn/write/example/stand-ins.js';
import { learnFrom, type Made } from './runs.js';

const word = fc.oneof(
  fc.constantFrom(
    '$0',
    '-3',
    '1,200.50',
    '0.0',
    '007',
    'May 5',
    '3pm',
    'Ann Lee',
    '$&',
    '(',
    '__proto__',
    'a@b.c',
    '9'.repeat(30),
  ),
  fc.string({ unit: 'grapheme', maxLength: 5 }),
);
const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(' '));
const value = fc.oneof(word, fc.integer(), fc.jsonValue({ maxDepth: 2 }));
const made = fc.tuple(
  fc.constantFrom('lend', 'get_book', 'constructor'),
  fc.dictionary(fc.constantFrom('id', 'toString'), value, { maxKeys: 2 }),
  fc.oneof(
    fc.constant('ok'),
    text.map((words) => `Error: ${words}`),
  ),
) as fc.Arbitrary<Made>;
const calls = fc.array(made, { maxLength: 3 });
const sketch = fc.record({
  request: text,
  made: calls,
  right: fc.option(calls, { nil: undefined }),
  passed: fc.constantFrom(false, false, true, null),
});

it('accounts for every failure, whatever the traces hold', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(sketch, { minLength: 6, maxLength: 12 }), async (sketches) => {
      const { report } = await learnFrom(sketches.map((one, task) => ({ ...one, task: `${task}` })));
      expect(report.types.reduce((sum, { decisive }) => sum + decisive, 0)).toBe(report.diagnosed);
      expect(report.diagnosed).toBeLessThanOrEqual(report.failures);
      expect(report.lessons.filter(({ evidence }) => evidence.length === 0)).toEqual([]);
      expect(learnView(report)).not.toMatch(/undefined|NaN|\[object|native code/);
    }),
    { numRuns: 20 },
  );
});

it('gives an id and an amount stand-ins that still agree with their call', () => {
  const disguise = { salt: 0, isConstant: () => false, triggers: [], common: { privateIn: () => [] } };
  fc.assert(
    fc.property(fc.integer({ min: 1000, max: 99999 }), fc.integer({ min: 11, max: 999 }), (id, fee) => {
      const request = `Fine card ${id} $${fee}`;
      const calls = [
        { name: 'fine', arguments: { card: `C-${`${id}`.padStart(6, '0')}`, cents: fee * 100 } },
      ];
      const example = disguised({ task: '', request, opening: request, calls }, disguise);
      const [card = 0, dollars = 0] = example.request.match(/\d+/g)!.map(Number);
      expect([card === id, dollars === fee, Math.ceil(dollars / 5)]).toEqual([
        false,
        false,
        Math.ceil(fee / 5),
      ]);
      expect(example.calls[0]?.arguments).toEqual({
        card: `C-${`${card}`.padStart(6, '0')}`,
        cents: dollars * 100,
      });
    }),
  );
});
