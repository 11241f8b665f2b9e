import { expect, test } from 'vitest';
import { pointsText, wholePoints } from '../../../src/statistics/points.js';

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
