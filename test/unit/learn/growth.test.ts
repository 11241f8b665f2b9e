import fc from 'fast-check';
import { expect, test } from 'vitest';
import { longRuns, shapes } from '../../../bench/long-runs.js';
import { compareWrites } from '../../../src/learn/examine/comparison.js';
import { detectors } from '../../../src/learn/examine/detectors/index.js';
import { examine } from '../../../src/learn/examine/examine.js';
import { suspectIn } from '../../../src/learn/examine/suspect.js';
import { ownLine } from '../../../src/traces/formats/own.js';
import { readContent } from '../traces/support.js';

const stored = (traces) => traces.map((trace, at) => ({ ...trace, id: `${at}`, taskKey: 'orders' }));

/** How often examining the runs looks into a call's arguments. */
function readsOf(shape, steps: number) {
  let reads = 0;
  const counting = {
    get(target, key) {
      reads++;
      return target[key];
    },
  };
  const traces = longRuns(shape, steps);
  const calls = traces.flatMap(({ trajectory, reference }) => [
    ...trajectory.steps.flatMap((step) => step.calls ?? []),
    ...(reference?.calls ?? []),
  ]);
  for (const call of calls) call.arguments = new Proxy(call.arguments as object, counting);
  examine(stored(traces), [], detectors);
  return reads;
}

test.each(Object.entries(shapes))('four times the steps take four times the work: %s', (_name, shape) => {
  expect(readsOf(shape, 1600) / readsOf(shape, 400)).toBeLessThan(5);
});

test('among many calls in any order, only the wrong ones are blamed, each beside its own', () => {
  const places = [...Array(120).keys()];
  const callOf = (at: number, amount = at % 3) => ({ name: 'pay', arguments: { order: `W${at}`, amount } });
  const check = fc.property(
    fc.shuffledSubarray(places, { minLength: 100 }),
    fc.subarray(places),
    (order, wrong) => {
      const actions = order.map((at, step) => ({ ...callOf(at, wrong.includes(at) ? 9 : undefined), step }));
      const { paired, extra, missing } = compareWrites(
        actions,
        places.map((at) => callOf(at)),
        [],
      );
      const blamed = paired.map(({ action, wrong: names }) => [order[action.step], names]);
      const expected = order.map((at) => [at, wrong.includes(at) ? ['amount'] : []]);
      expect(Object.fromEntries(blamed)).toEqual(Object.fromEntries(expected));
      expect([extra.length, missing.length]).toEqual([0, places.length - order.length]);
    },
  );
  fc.assert(check, { seed: 1, numRuns: 20 });
});

test('a run past the limit is kept, is not examined, and says so', async () => {
  const { traces, warnings } = await readContent(longRuns(shapes['one tool']!, 20_002).map(ownLine).join(''));
  const [examined] = examine(stored(traces), [], detectors);
  expect(examined?.findings).toEqual([]);
  for (const said of [warnings[0], suspectIn(examined!.run).reason])
    expect(said).toMatch(/over 20,000 steps/);
});
