import fc from 'fast-check';
import { expect, it } from 'vitest';
import { passK } from '../../../../src/platform/statistics/pass-k.js';

const subsets = (runs: boolean[], k: number): boolean[][] =>
  k === 0
    ? [[]]
    : runs.flatMap((run, at) => subsets(runs.slice(at + 1), k - 1).map((rest) => [run, ...rest]));

it('equals the count over every choice of k runs', () => {
  const runs = fc.array(fc.boolean(), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(fc.array(runs, { minLength: 1, maxLength: 4 }), (tasks) => {
      const points = passK(tasks) ?? [];
      expect(points).toHaveLength(Math.min(...tasks.map(({ length }) => length)));
      for (const { k, all, any } of points) {
        const share = (test: (drawn: boolean[]) => boolean) =>
          tasks
            .map((task) => subsets(task, k))
            .reduce((sum, ways) => sum + ways.filter(test).length / ways.length, 0) / tasks.length;
        expect(all).toBeCloseTo(share((drawn) => drawn.every(Boolean)));
        expect(any).toBeCloseTo(share((drawn) => drawn.some(Boolean)));
      }
    }),
  );
});

it('gives nothing unless every task has several runs', () => {
  expect([passK([]), passK([[true, false], [true]])]).toEqual([undefined, undefined]);
});
