import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stemOf, stemsOf, wordsOf } from '../../../../src/platform/language/words.js';

test.each(['transfer translate transaction', 'contact contain', 'process proceed', 'add ad'])(
  '%s are different words',
  (words) => {
    expect(new Set(words.split(' ').map(stemOf)).size).toBe(words.split(' ').length);
  },
);

test.each([
  'ship ships shipped shipping',
  'cancel canceled cancelled cancellation',
  'transfer transferred',
  'add adds added adding',
  'modify modifies modified',
  'address addresses',
])('%s are forms of one word', (words) => {
  expect(new Set(words.split(' ').map(stemOf)).size).toBe(1);
});

test.each([
  ['getOrder_id 42', 'get order id'],
  ['注文を返品', '注文 を 返品'],
  ['取消订单', '取消 订单'],
  ['refundの金額', 'refund の 金額'],
  ['आदेश रद्द करें', 'आदेश रद्द करें'],
])('%s splits into words', (text, words) => {
  expect(wordsOf(text)).toEqual(words.split(' '));
});

test('common words have no stem', () => {
  expect(stemsOf('Please cancel my orders')).toEqual(['cancel', 'order']);
});

test('splitting loses no letter, however long the text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'注文を返品𠮷カーab 。'), maxLength: 1500, size: 'max' });
  fc.assert(
    fc.property(text, (one) => wordsOf(one).join('') === one.replace(/[ 。]/g, '')),
    { seed: 1, numRuns: 30 },
  );
});
