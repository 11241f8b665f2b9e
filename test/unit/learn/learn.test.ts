import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnView } from '../../../src/cli/views/learn.js';
import { advised } from '../../../src/core/advice.js';
import { type Detector, findingType } from '../../../src/learn/examine/detector.js';
import { learn } from '../../../src/learn/index.js';
import { learnPhases } from '../../../src/learn/phases.js';
import { reportOf } from '../../../src/learn/report/index.js';
import { learnUnits } from '../../../src/learn/units.js';
import { scratchStore } from '../../support/scratch.js';
import { learnFrom, type Made, passing, type Sketch, traceOf } from './runs.js';

const charge = (cents: number, result?: string): Made => ['charge', { cents }, result];
const inDollars = (fee: number): Sketch => ({
  request: `Charge $${fee}`,
  made: [charge(fee)],
  right: [charge(fee * 100)],
});
const mistakes = [12, 47].map(inDollars);
const loop: Made[] = Array(3).fill(['get_menu', {}]);

describe('learn', () => {
  it('stores types, diagnoses and a lesson that cites its steps', async () => {
    const { store, report } = await learnFrom([...mistakes, passing('Say hello')]);
    expect(report).toMatchObject({ failures: 2, diagnosed: 2, passesFlagged: 0, modelCalls: 0 });
    expect(await store.taxonomy.types()).toMatchObject([
      { id: report.types[0]!.id, name: 'charge with the wrong `cents`' },
    ]);
    const [lesson] = await store.lessons.list();
    expect(lesson).toMatchObject({
      status: 'candidate',
      tools: ['charge'],
      evidence: [{ step: 2 }, { step: 2 }],
    });
    const cited = await store.taxonomy.diagnoses(lesson!.evidence.map(({ trajectory }) => trajectory));
    expect(cited.map(({ faults }) => faults[0]?.type)).toEqual([lesson!.type, lesson!.type]);
  });

  it('adds nothing the second time, and keeps ids as traces are added', async () => {
    const { store, report } = await learnFrom(mistakes);
    expect((await learn(store)).lessons).toEqual([{ ...report.lessons[0], change: 'none' }]);
    await store.traces.add([traceOf(inDollars(83))]);
    const later = await learn(store);
    expect(later.types).toMatchObject([{ id: report.types[0]!.id, count: 3 }]);
    expect(later.lessons).toMatchObject([{ id: report.lessons[0]!.id, version: 2, change: 'updated' }]);
  });

  it.each([{ status: 'active' }, { status: 'retired' }, { rule: 'Use cents.', author: 'person' }] as const)(
    'leaves a lesson alone after %j',
    async (change) => {
      const { store, report } = await learnFrom(mistakes);
      const edited = await store.lessons.edit((await store.lessons.list())[0]!, change);
      await store.traces.add([traceOf(inDollars(83))]);
      expect((await learn(store)).lessons).toMatchObject([{ id: report.lessons[0]!.id, change: 'spared' }]);
      await learn(store, { effects: { charge: 'read' } });
      expect(await store.lessons.list()).toEqual([edited]);
    },
  );

  it('withdraws its own lesson when a corrected guess removes the evidence, and brings it back', async () => {
    const { store, report } = await learnFrom(mistakes);
    expect(await learn(store, { effects: { charge: 'read' } })).toMatchObject({
      diagnosed: 0,
      withdrawn: [report.lessons[0]!.id],
    });
    expect(await store.lessons.list(['candidate'])).toEqual([]);
    expect((await learn(store)).lessons).toMatchObject([{ status: 'candidate', version: 3 }]);
    await expect(learn(store, { effects: { chrage: 'read' } })).rejects.toThrow('The tools are: charge.');
  });

  it('learns nothing from our own advice or from hidden labels', async () => {
    const store = await scratchStore();
    const traces = mistakes.map((one) =>
      traceOf({ ...one, request: advised(one.request, 'Mind the zebra.') }),
    );
    await store.traces.add(
      traces.map((trace, at) => ({
        ...trace,
        hidden: 'zebra',
        trajectory: { ...trace.trajectory, task: { ...trace.trajectory.task, id: `${at}` } },
        source: { format: 'test' },
      })),
    );
    const report = await learn(store);
    expect(report.lessons[0]?.example).toMatch(/^"Charge/);
    expect(JSON.stringify(report)).not.toContain('zebra');
  });

  it('compares with a passed trial where there is no reference, and says so', async () => {
    const { report } = await learnFrom([
      { request: 'Charge $12', made: [charge(12)] },
      { request: 'Charge $12', made: [charge(1200)], passed: true, trial: 1 },
    ]);
    expect(report.lessons[0]?.rule).toBe('`cents` is the $ amount times 100.');
    expect(learnView(report)).toMatch(/No answer key was read\.\n1 run compared with a passed run/);
  });

  it('learns from an error that the agent got past, with no verdicts at all, and lists it once, as a stumble', async () => {
    const { report } = await learnFrom(
      [12, 47, 63].map((fee) => ({
        request: `Charge $${fee}`,
        made: [charge(fee, 'Error: too few cents'), charge(fee * 100)],
        passed: null,
      })),
    );
    expect(report.types).toEqual([]);
    expect(report.lessons[0]?.rule).toContain('times 100. This avoids the error "too few cents"');
    expect(learnView(report)).toMatch(
      /Stumbles.*\n\ncharge failed: too few cents\n +In 3 runs.*\n.*times 100/,
    );
    expect(learnView(report)).not.toContain('recovered from');
  });

  it('blames the environment for an outage, and gives no lesson', async () => {
    const { report } = await learnFrom([
      { ...inDollars(12), made: [charge(1200, 'Error: No module named stripe')] },
    ]);
    expect(report.types).toMatchObject([
      { name: 'charge was unavailable or lacked a dependency', blame: 'environment', lesson: null },
    ]);
    expect(report.lessons).toEqual([]);
  });

  it('ignores an argument in which passed runs differ from their reference', async () => {
    const note = (text: string, cents: number): Made => ['charge', { cents, text }];
    const { report } = await learnFrom([
      { request: 'Charge $5', made: [note('fee', 500)], right: [note('a fee', 500)], passed: true },
      { request: 'Charge $7', made: [note('fee', 7)], right: [note('a fee', 700)] },
    ]);
    expect(report.types.map(({ name }) => name)).toEqual(['charge with the wrong `cents`']);
  });

  it("runs the user's own detector", async () => {
    const type = findingType({
      kind: 'rude',
      name: 'Was rude',
      definition: '',
      advice: { rule: 'Never say "whatever".' },
    });
    const rude: Detector = ({ steps }) =>
      steps
        .filter(({ text }) => text === 'Whatever.')
        .map(({ index }) => ({ type, step: index, reason: '' }));
    const { report } = await learnFrom([{ request: 'Help', made: [], reply: 'Whatever.' }], {
      detectors: [rude],
    });
    expect(report.lessons).toMatchObject([
      { type: 'rude', text: 'Never say "whatever".', evidence: [{ step: 2 }] },
    ]);
  });

  it('gives one result whatever the order of import, with units run twice and their values sent as JSON', async () => {
    const sketches = [...mistakes, inDollars(83), passing('Hello'), { request: 'Menu', made: loop }];
    const expected = learnView((await learnFrom(sketches)).report);
    const viaJson = (value: unknown) => JSON.parse(JSON.stringify(value));
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(sketches, { minLength: sketches.length }), async (shuffled) => {
        const store = await scratchStore();
        await store.traces.add(shuffled.map(traceOf));
        const units = learnUnits(store, {});
        const twice = async (name: keyof typeof units, input: unknown) => {
          const result = await units[name](viaJson(input));
          await units[name](viaJson(input));
          return viaJson(result);
        };
        const map = (name, inputs) => Promise.all(inputs.map((input) => twice(name, input)));
        const learned = await learnPhases({ map }, { hasModel: false });
        expect(learnView(await reportOf(store, { ...learned, modelWork: { modelCalls: 0 } }))).toBe(expected);
      }),
      { numRuns: 5 },
    );
  });
});

describe('weighing', () => {
  const trials = (task: string, ...runs: [looped: boolean, passed: boolean][]): Sketch[] =>
    runs.map(([looped, passed], trial) => ({ request: task, trial, passed, made: looped ? loop : [] }));

  it('blames a finding that goes with failure', async () => {
    const { report } = await learnFrom(trials('a', [true, false], [false, true]));
    expect(report.types.map(({ name }) => name)).toEqual(['get_menu repeated in a loop']);
  });

  it('does not blame one that only marks the hard tasks', async () => {
    const { report } = await learnFrom([
      ...trials('hard', [true, false], [true, false], [true, false]),
      ...trials('mixed', [true, true], [false, false]),
      ...trials('easy', [false, true], [false, true], [false, true], [false, true]),
    ]);
    expect(report).toMatchObject({
      diagnosed: 0,
      types: [],
      otherFindings: [{ seen: { failed: 3, passed: 1 } }],
    });
    expect(learnView(report)).toContain('4 unexplained');
  });
});

describe('the report', () => {
  it('says when it read the answer key, and keeps to its width', async () => {
    const text = learnView((await learnFrom(mistakes)).report, { width: 60 });
    expect(text).toContain('Read the answer key');
    expect(Math.max(...text.split('\n').map((line) => line.length))).toBe(60);
  });

  it('lets no control character of a trace reach the terminal', async () => {
    const nasty = 'a\u001b[2J\u009b\r\u202e\u0007b';
    const { report } = await learnFrom([
      { request: 'Go', task: nasty, made: [[nasty, {}, `Error: ${nasty}`]] },
    ]);
    expect(report.types).toHaveLength(1);
    expect(learnView(report).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });
});

it('cites no run that a person gave another type', async () => {
  const { store, report } = await learnFrom(
    [5, 17, 29, 43].map((dollars) => ({
      request: `Refund $${dollars}.`,
      made: [['refund', { amount: dollars }]],
      right: [['refund', { amount: dollars * 100 }]],
    })),
  );
  const [{ trajectory }, ...rest] = report.lessons[0].evidence;
  const faults = [{ step: 2, reason: 'The till was in dollars that day.' }];
  await store.taxonomy.saveDiagnoses([{ trajectory, author: 'person', faults }]);
  expect((await learn(store)).lessons[0].evidence).toEqual(rest);
});

it('shows each run to a detector once', async () => {
  const seen: string[] = [];
  const counting: Detector = ({ task }) => {
    seen.push(task.input);
    return [];
  };
  const { report } = await learnFrom([12, 47, 63].map(inDollars), { detectors: [counting] });
  expect([report.lessons.length, seen.length, new Set(seen).size]).toEqual([1, 3, 3]);
});
