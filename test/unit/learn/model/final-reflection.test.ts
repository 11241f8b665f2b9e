import { expect, it } from 'vitest';
import { finalReflection } from '../../../../src/learn/model/merge.js';

const lesson = (rule: string, more = {}) =>
  ({
    id: 'l',
    version: 1,
    type: 't',
    rule,
    direction: rule.replace(' Tell the user why.', ''),
    example: 'x',
    evidence: [],
    author: 'code',
    status: 'candidate',
    ...more,
  }) as const;
const levels = (...lessons) => ({
  micro: 'Ship it anyway.',
  faults: [{ step: 2, type: 't', reason: 'Wrong.' }],
  lessons,
});

it.each([
  [
    'do not call ship_parcel. Tell the user why.',
    'You shipped it. Never call ship_parcel here.',
    'Next time, call ship_parcel.',
  ],
  ['`count` is at most 40.', 'You asked for 90. Keep `count` at most 40.', 'Keep `count` at most 90.'],
])('a merge stands only if it keeps the rule that code worked out: %s', (rule, faithful, astray) => {
  expect(finalReflection(faithful, levels(lesson(rule)))).toBe(faithful);
  expect(finalReflection(astray, levels(lesson(rule), lesson('Guess.', { author: 'model' })))).toBe(rule);
  expect(finalReflection(astray, levels(lesson(rule, { example: undefined })))).toBe(astray);
});
