// The share of experiments in which a 95% interval held the true rate, and the true difference, from the lowest world to the highest:
// 20 tasks 94.3–96.4% and 94.1–98.4%; 60 tasks 93.9–97.6% and 95.3–96.4%; 30 tasks with 4 repeats 97.2–100% and 95.1–100%.
import { expect, test } from 'vitest';
import { seededRandom } from '../../../../src/core/random.js';
import { concluded, contrast } from '../../../../src/lab/measures/contrast.js';
import { rateAt } from '../../../../src/lab/measures/scores.js';
import { mean } from '../../../../src/platform/statistics/paired-interval.js';

const experiments = 1000;
const [pass, fail] = [true, false].map((grade) => ({ grades: [grade], tokens: [0] }));

/** Kinds of task, equally common, each with the baseline's and the method's chance of a pass. */
const worlds = {
  'coin tosses': [[0.5, 0.5]],
  'a small gain near the ceiling': [[0.85, 0.95]],
  'tasks that differ': [
    [0.1, 0.4],
    [0.5, 0.5],
    [0.9, 0.8],
  ],
  'identical repeats': [
    [0, 0],
    [0, 1],
    [0, 1],
    [1, 0],
    [1, 1],
    [1, 1],
  ],
};

function sheets(random, kinds, tasks, repeats) {
  const drawn = Array.from({ length: tasks }, () => kinds[Math.floor(random() * kinds.length)]);
  const tries = Array.from({ length: repeats });
  return kinds[0].map(
    (_, arm) => new Map(drawn.map((kind, at) => [at, tries.map(() => (random() < kind[arm] ? pass : fail))])),
  );
}

const covers = ({ low, high }, truth) => (low <= truth && truth <= high ? 1 : 0);

function coverage(tasks, repeats) {
  const random = seededRandom(tasks + repeats);
  const cells = Object.values(worlds).map((kinds) => {
    const [before, after] = [0, 1].map((arm) => mean(kinds.map((kind) => kind[arm])));
    const runs = Array.from({ length: experiments }, () => sheets(random, kinds, tasks, repeats));
    return {
      rate: mean(runs.map(([, method]) => covers(rateAt(method, 1), after))),
      difference: mean(
        runs.map(([baseline, method]) => covers(contrast(method, baseline, 1), after - before)),
      ),
    };
  });
  return { rate: cells.map(({ rate }) => rate), difference: cells.map(({ difference }) => difference) };
}

// Counts are discrete, and 1,000 experiments leave a standard error of 0.7 points.
test.each([20, 60])('on %i tasks, the intervals cover about 19 times in 20', (tasks) => {
  for (const cells of Object.values(coverage(tasks, 1))) {
    expect(Math.min(...cells)).toBeGreaterThan(0.915);
    expect(Math.abs(mean(cells) - 0.95)).toBeLessThan(0.015);
  }
});

test('they still cover with repeats, even identical ones', () => {
  for (const cells of Object.values(coverage(30, 4))) {
    expect(Math.min(...cells)).toBeGreaterThan(0.925);
  }
});

test('of four methods that are no better, any is called better or worse under 5% of the time', () => {
  const random = seededRandom(1);
  const kinds = [
    [0.5, 0.9, 0.1, 0.9, 0.1],
    [0.5, 0.1, 0.9, 0.1, 0.9],
  ];
  const runs = Array.from({ length: experiments }, () => {
    const [baseline, ...methods] = sheets(random, kinds, 30, 3);
    return concluded(methods.map((method) => contrast(method, baseline, 1)));
  });
  const share = (wrong) => mean(runs.map((all) => (all.some(wrong) ? 1 : 0)));
  expect(share(({ conclusion }) => conclusion !== 'not enough evidence')).toBeLessThan(0.05);
  expect(share(({ p }) => p < 0.05)).toBeGreaterThan(0.05);
});
