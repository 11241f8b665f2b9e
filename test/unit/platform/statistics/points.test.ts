import { expect, test } from 'vitest';
import { rate } from '../../../../src/cli/views/text.js';
import { pointsText, wholePoints } from '../../../../src/platform/statistics/points.js';

test('a loss is as large as the same gain, and a half rounds up', () => {
  for (let tasks = 1; tasks <= 200; tasks++)
    for (let gained = 1; gained <= tasks; gained++) {
      const exact = Math.floor((200 * gained + tasks) / (2 * tasks));
      expect([wholePoints(gained / tasks), -wholePoints(-gained / tasks) + 0]).toEqual([exact, exact]);
    }
});

test('nothing has no sign', () => {
  expect([0.025, -0.025, -0.004, 0].map((share) => pointsText(share))).toEqual(['+3', '-3', '0', '0']);
});

test('a rate that ends in a half rounds up, whichever way its binary fraction falls', () => {
  for (let passed = 1; passed < 200; passed += 2)
    expect(rate(passed, 200)).toContain(`  ${(passed + 1) / 2}% (`);
});
