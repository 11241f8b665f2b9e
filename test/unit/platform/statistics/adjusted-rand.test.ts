import fc from 'fast-check';
import { expect, it } from 'vitest';
import { adjustedRand } from '../../../../src/platform/statistics/adjusted-rand.js';

const paired = (first: string, second: string) =>
  [...first].map((label, at) => [label, second[at] ?? ''] as const);

it.each([
  // 2 pairs are together in both, 6 in the first and 3 in the second, of 15: (2 - 1.2) / (4.5 - 1.2).
  ['aaabbb', 'xxyyzz', 8 / 33],
  ['aabc', 'xxyy', 4 / 7],
  ['aabb', 'xyxy', -0.5],
  ['aaaa', 'wxyz', 0],
])('gives the index of %s against %s', (first, second, index) => {
  expect(adjustedRand(paired(first, second))).toBeCloseTo(index, 12);
});

it('is 1 for the same groups under other names, and the same in either direction', () => {
  const label = fc.constantFrom('a', 'b', 'c');
  fc.assert(
    fc.property(fc.array(fc.tuple(label, label)), (items) => {
      expect(adjustedRand(items.map(([one]) => [one, one.toUpperCase()]))).toBe(1);
      expect(adjustedRand(items.map(([one, other]) => [other, one]))).toBe(adjustedRand(items));
    }),
    { seed: 1 },
  );
});
