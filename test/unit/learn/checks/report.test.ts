import { expect, it } from 'vitest';
import { learnView } from '../../../../src/cli/views/learn.js';
import { learn } from '../../../../src/learn/index.js';
import { addLesson } from '../../../../src/lessons/editing/own-lessons.js';
import { scratchStore } from '../../../support/scratch.js';
import { overLimit, refund, runOf } from './runs.js';

it('has learn report the recurrence of an approved check, with no model', async () => {
  const store = await scratchStore();
  await addLesson(store, { rule: 'Ask first.', check: overLimit });
  const later = { at: '2999-01-01T00:00:00Z' };
  await store.traces.add([
    runOf('1', true, [refund(300), refund(200)], later),
    runOf('2', true, [refund(5)], later),
  ]);
  const report = await learn(store);
  expect(report.checks.lessons).toMatchObject([{ recurrence: { runs: 2, passedRuns: 1 } }]);
  expect(learnView(report, { width: 200 })).toContain('it fires in 1 of the 2 runs that it applies to');
});
