import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Stretches } from '../../../src/learn/examine/stretches.js';

test('stretches are few, hold every trace once, and split no task', () =>
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1500 }), fc.integer({ min: 1, max: 200 }), (tasks, trials) => {
      const stretches = new Stretches();
      for (let task = 0; task < tasks; task++)
        stretches.add(Array.from({ length: trials }, (_, id) => ({ taskKey: `${task}`, id: `${id}` })));
      const { all } = stretches;
      expect(all.length).toBeLessThanOrEqual(256);
      const starts = [0, ...all.map(({ last }) => Number(last.taskKey) + 1)];
      expect([...all.map(({ first }) => Number(first.taskKey)), tasks]).toEqual(starts);
      expect(all.every(({ first, last }) => first.id === '0' && last.id === `${trials - 1}`)).toBe(true);
    }),
    { numRuns: 15, examples: [[1500, 200]] },
  ));
