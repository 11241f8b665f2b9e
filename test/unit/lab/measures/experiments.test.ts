import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agreementOf } from '../../../../src/lab/measures/agreement.js';
import { atEqualTokens } from '../../../../src/lab/measures/equal-tokens.js';
import { checkSplit, seededSplit } from '../../../../src/lab/measures/split.js';

test("the check's rates are conditional, and give the Reflexion paper's HumanEval row", () => {
  const some = (count, check, passed) => Array(count).fill({ checks: [false, check], passed, graded: true });
  const results = [
    ...some(142, true, true),
    ...some(2, true, false),
    ...some(8, false, true),
    ...some(12, false, false),
  ];
  const { unknown, ...shares } = agreementOf([...results, ...some(3, null, true), ...some(1, true, null)])!;

  expect(Object.values(shares).map(({ rate }) => rate?.toFixed(2))).toEqual(['0.99', '0.40', '0.01', '0.60']);
  expect(unknown).toBe(4);
  expect(agreementOf([{ checks: [true], passed: true, graded: false }])).toBeUndefined();
  expect(agreementOf([{ checks: [false, null], passed: true, graded: true }])).toBeUndefined();
});

const spender = (overhead, ...tasks) => ({
  overhead,
  sheet: new Map(tasks.map(([grades, tokens], at) => [`${at}`, [{ grades, tokens }]])),
});

test('a gain that only more tokens bought is gone at equal tokens', () => {
  const retry = spender(
    0,
    [
      [false, true],
      [100, 200],
    ],
    [
      [false, false],
      [100, 200],
    ],
  );
  const dear = spender(
    0,
    [
      [false, true],
      [100, 400],
    ],
    [
      [false, true],
      [100, 400],
    ],
  );
  expect(atEqualTokens(dear, retry)).toMatchObject({
    tokens: 200,
    rate: expect.closeTo(1 / 3),
    baselineRate: 0.5,
  });
});

test('learning counts, and a baseline is never guessed beyond what it spent', () => {
  const retry = spender(0, [
    [false, true],
    [100, 200],
  ]);
  const taught = (overhead) => spender(overhead, [[true], [100]]);
  expect(atEqualTokens(taught(50), retry)).toMatchObject({ tokens: 150, rate: 1, baselineRate: 0.5 });
  expect(atEqualTokens(taught(101), retry)).toBeUndefined();
});

test('a seeded split loses nothing, ignores order, and keeps equal inputs together', () => {
  const inputs = fc.array(fc.stringMatching(/^[a-cA-C ]{1,3}$/), { maxLength: 30 });
  fc.assert(
    fc.property(inputs, fc.nat(30), fc.nat(), (texts, size, seed) => {
      const tasks = texts.map((input, at) => ({ id: `${at}`, input }));
      const split = seededSplit(tasks, size, seed);
      expect(split.train.length + split.test.length).toBe(tasks.length);
      expect(split.train.length).toBeGreaterThanOrEqual(Math.min(size, tasks.length));
      expect(seededSplit(tasks.toReversed(), size, seed).train).toEqual(split.train.toReversed());
      if (split.train.length > 0 && split.test.length > 0) checkSplit(split);
    }),
  );
});
