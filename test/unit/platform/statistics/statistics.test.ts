import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { holm } from '../../../../src/platform/statistics/holm.js';
import { pairedInterval } from '../../../../src/platform/statistics/paired-interval.js';
import { signFlipTest } from '../../../../src/platform/statistics/sign-flip.js';
import { wilson } from '../../../../src/platform/statistics/wilson.js';

const reference = JSON.parse(readFileSync(new URL('fixtures/scipy.json', import.meta.url), 'utf8'));
const near = (value) => expect.closeTo(value, 10);
const pairs = (fixed, broken, total = fixed + broken) =>
  Array.from({ length: total }, (_, at) => (at < fixed ? 1 : at < fixed + broken ? -1 : 0));

describe('agrees with the values from scipy_cases.py', () => {
  test.each(reference.wilson)('Wilson, $successes of $total', ({ successes, total, low, high }) => {
    expect(wilson(successes, total)).toEqual({ low: near(low), high: near(high) });
  });
  test.each(reference.mcnemar)('McNemar, $fixed to $broken', ({ fixed, broken, p }) => {
    expect(signFlipTest(pairs(fixed, broken)) / p).toBeCloseTo(1, 8);
  });
  test.each(reference.signFlip)('sign flips of $differences', ({ differences, p }) => {
    expect(signFlipTest(differences)).toEqual(near(p));
  });
  test.each(reference.paired)(
    'paired, $fixed to $broken of $total',
    ({ fixed, broken, total, low, high }) => {
      expect(pairedInterval(pairs(fixed, broken, total))).toEqual({ low: near(low), high: near(high) });
    },
  );
  test.each(reference.holm)('Holm of $values', ({ values, adjusted }) => {
    expect(holm(values)).toEqual(adjusted.map(near));
  });
});

test('the exact test ignores order, direction and ties', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 60 }), (differences) => {
      const p = signFlipTest(differences);
      expect(p > 0 && p <= 1).toBe(true);
      expect(signFlipTest([0, ...differences.map((one) => -one).reverse()])).toEqual(near(p));
    }),
  );
  expect(() => signFlipTest([0.5])).toThrow(/whole numbers/);
});

test('the paired interval is never a point, and turns over with the differences', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: -1, max: 1, noNaN: true })), (differences) => {
      const { low, high } = pairedInterval(differences);
      expect(low >= -1 && low < high && high <= 1).toBe(true);
      expect(pairedInterval(differences.map((one) => -one))).toEqual({ low: near(-high), high: near(-low) });
    }),
  );
});

test('Holm lies between no correction and Bonferroni', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true })), (values) =>
      holm(values).every((p, at) => p >= values[at] && p <= Math.min(1, values[at] * values.length)),
    ),
  );
});
