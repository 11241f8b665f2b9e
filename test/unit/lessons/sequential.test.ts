import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../src/core/random.js';
import { keepLesson } from '../../../src/learn/write/keep-lessons.js';
import { LiveExperiment } from '../../../src/lessons/holdout/experiment.js';
import { decided, liveStandings } from '../../../src/lessons/holdout/experiments.js';
import { effectOf } from '../../../src/lessons/holdout/review.js';
import { promotable, SequentialTest } from '../../../src/lessons/holdout/sequential-test.js';
import { changesSince, makeupOf, setUpOf } from '../../../src/lessons/holdout/set-up.js';
import { Bet, bettingInterval } from '../../../src/platform/statistics/betting.js';
import { scratchStore } from '../../support/scratch.js';
import { add, invoiceRun } from '../prove/support.js';

const pair = (value: number) => ({ value, low: -1, high: 1 });
const betOn = (values: number[], side: 'above' | 'below' = 'above') =>
  values.reduce((bet, value) => bet.add(pair(value)), new Bet(side));
const half = { with: 0.5, without: 0.5 };

describe('the sequential test', () => {
  it('promotes a useless lesson at most 5% of the time, summed exactly over every path of 400 looks', () => {
    let chances = [1];
    let promoted = 0;
    for (let pairs = 1; pairs <= 400; pairs++) {
      chances = [...chances, 0].map((chance, won) => (chance + (chances[won - 1] ?? 0)) / 2);
      const won = chances.findLastIndex((chance) => chance > 0);
      if (betOn([...Array(won).fill(1), ...Array(pairs - won).fill(-1)]).p() > 0.05) continue;
      promoted += chances[won]!;
      chances[won] = 0;
    }
    expect(promoted).toBeGreaterThan(0.03);
    expect(promoted).toBeLessThanOrEqual(0.05);
  });

  it('has an interval that holds the mean, mirrors with it, and leaves out zero just when the bet wins', () => {
    const values = fc.array(fc.constantFrom(-1, 0, 1, 1), { minLength: 1, maxLength: 60, size: 'max' });
    const holds = (all: number[]) => {
      const [{ low, high }, mirror] = [
        bettingInterval(all.map(pair)),
        bettingInterval(all.map((one) => pair(-one))),
      ];
      const mean = all.reduce((sum, one) => sum + one, 0) / all.length;
      expect([low <= mean && mean <= high, low >= 0, low + mirror.high]).toEqual([
        true,
        betOn(all).p() <= 0.05,
        0,
      ]);
    };
    fc.assert(fc.property(values, holds), { seed: 1, numRuns: 40 });
  });

  it('estimates the runs that more of the same would take, and raises the bar with the number of lessons', () => {
    const test = new SequentialTest();
    const cycle = [1, 0, 0, -1, 1];
    for (const value of cycle) test.add(pair(value));
    const estimate = test.stillNeeded(1)!;
    expect(test.stillNeeded(10)).toBeGreaterThan(estimate);
    let more = 0;
    for (; test.p > 0.05; more += 5) for (const value of cycle) test.add(pair(value));
    expect(Math.abs(estimate - more)).toBeLessThan(0.1 * more);
    expect([promotable([0.03]), promotable([0.03, 0.9, 0.001])]).toEqual([[true], [false, false, true]]);
  });
});

describe('live outcomes', () => {
  it('are compared fairly when the holdout and the traffic change together', () => {
    const [random, experiment] = [seededRandom(1), new LiveExperiment()];
    for (const [shown, rate] of [
      [0.5, 0.3],
      [0.9, 0.8],
    ] as const) {
      for (let run = 0; run < 3000; run++)
        experiment.add({
          side: random() < shown ? 'with' : 'without',
          chances: { with: shown, without: 1 - shown },
          passed: random() < rate,
        });
    }
    const { passed, outcomes } = experiment.counts();
    expect(passed.with / outcomes.with - passed.without / outcomes.without).toBeGreaterThan(0.2);
    expect(Math.abs(experiment.difference)).toBeLessThan(0.04);
    expect(decided([{ experiment }])[0]?.decision).not.toMatch(/helps|harms/);
  });

  it('do not promote a lesson that only keeps its failures from being reported', () => {
    const experiment = new LiveExperiment();
    for (let run = 0; run < 400; run++) {
      const [isShown, passed] = [run % 2 === 0, run % 4 < 2];
      experiment.add({
        side: isShown ? 'with' : 'without',
        chances: half,
        passed: isShown && !passed ? null : passed,
      });
    }
    expect(effectOf(decided([{ experiment }])[0]!, 1)).toMatchObject({
      decision: 'open',
      held: expect.stringMatching(/missing/),
      bias: 'likely',
      lift: { difference: 0.5 },
      ifMissing: { low: 0, high: 0.5 },
    });
  });

  it('does not say how many more outcomes are needed until both sides have some', () => {
    const experiment = new LiveExperiment();
    const needed = () => effectOf(decided([{ experiment }])[0]!, 1).needed;
    experiment.add({ side: 'with', chances: half, passed: true });
    expect(needed()).toBeNull();
    for (let run = 0; run < 24; run++)
      experiment.add({
        side: run % 2 ? 'with' : 'without',
        chances: half,
        passed: run % 4 > 0 && run % 5 > 0,
      });
    expect(needed()).toBeGreaterThan(0);
  });

  it('count when they arrive, outlast an approval, and start afresh with new words', async () => {
    const store = await scratchStore();
    const lesson = await add(store, 'a', 'Old words.', { status: 'candidate' });
    await add(store, 'b', 'Other words.');
    const added = await store.traces.add(
      [0, 1, 2, 3].map((at) => ({ ...invoiceRun(at, true), verdict: undefined })),
    );
    for (const [at, { id }] of added.entries())
      await store.lessons.expose(id, [
        { lesson: 'a', version: 1, shown: at < 2, probability: 0.5 },
        { lesson: 'b', version: 1, shown: at % 2 === 0, probability: 0.5 },
      ]);
    await store.traces.judge(added[0]!.id, 'grade', { passed: true, judge: 'tool' });
    await store.traces.judge(added[1]!.id, 'check', { passed: true, judge: 'model', provisional: true });
    const counts = async () =>
      (await liveStandings(store)).lessons.map(({ experiment }) => experiment.counts());
    expect((await counts())[0]).toMatchObject({
      outcomes: { with: 1, without: 0 },
      missing: { with: 1, without: 2 },
      bias: 'possible',
    });

    const active = await store.lessons.edit(lesson, { status: 'active' });
    await store.traces.judge(added[3]!.id, 'grade', { passed: false, judge: 'person' });
    expect((await counts())[0]).toMatchObject({
      outcomes: { with: 1, without: 1 },
      passed: { with: 1, without: 0 },
    });
    expect((await liveStandings(store)).together?.experiment.counts()).toMatchObject({
      outcomes: { with: 1, without: 1 },
      missing: { with: 0, without: 0 },
    });
    await store.lessons.edit(active, { rule: 'New words.' });
    expect((await liveStandings(store)).lessons.map((one) => one.lesson.id)).toEqual(['b']);
  });
});

it('learn keeps the example of a candidate that a holdout is measuring, until its rule changes', async () => {
  const store = await scratchStore();
  const keep = async (rule: string, example: string) =>
    (
      await keepLesson(store.lessons, {
        rule,
        example,
        type: 't',
        evidence: [],
        author: 'code',
        status: 'candidate',
      })
    ).lesson;
  await keep('Use cents.', 'first');
  const { id, version } = await keep('Use cents.', 'second');
  const [run] = await store.traces.add([invoiceRun(1, true)]);
  await store.lessons.expose(run!.id, [{ lesson: id, version, shown: true, probability: 0.8 }]);
  expect([(await keep('Use cents.', 'third')).example, (await keep('Use euros.', 'fourth')).example]).toEqual(
    ['second', 'fourth'],
  );
});

it("takes neither the date nor the user's name in a prompt for a change, but does take a new limit", () => {
  const run = (text: string) => makeupOf({ steps: [{ role: 'system', text, index: 0 }] });
  const prompt = (limit: number, name: string, day: string) =>
    run(`Refund up to $${limit}.\nThe user is ${name}.\nToday is ${day}.`);
  const setUp = setUpOf([prompt(200, 'Ann', '2031-03-01'), prompt(200, 'Bo', '2031-03-01')]);
  expect(changesSince(setUp, [prompt(200, 'Cy', '2031-04-09')])).toEqual([]);
  expect(changesSince(setUp, [prompt(300, 'Cy', '2031-04-09')])).toEqual(['system prompt']);
});
