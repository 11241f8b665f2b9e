import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { moment } from '../../../../src/cli/trend-input.js';
import { learnView } from '../../../../src/cli/views/learn.js';
import type { TraceHead } from '../../../../src/core/store.js';
import { learn } from '../../../../src/learn/index.js';
import { census } from '../../../../src/learn/taxonomy/census.js';
import { Taxonomy } from '../../../../src/learn/taxonomy/index.js';
import { Slices, type Slicing } from '../../../../src/learn/taxonomy/slices.js';
import { trendsOf } from '../../../../src/learn/taxonomy/trends.js';
import { fisher } from '../../../../src/platform/statistics/fisher.js';
import { kappa } from '../../../../src/platform/statistics/kappa.js';
import { scratchStore } from '../../../support/scratch.js';
import { seedTaxonomy, startingTypes } from '../../../support/starting-types.js';
import { traceOf } from '../runs.js';
import { overcharge } from './support.js';

it("reports a model's verdicts, labels and lessons as such, and each run once for a type", async () => {
  const store = await scratchStore();
  const chats = ['a', 'b', 'c', 'd'].map((request) => ({ request, made: [], passed: null }));
  const ids = (await store.traces.add([...chats, overcharge(12)].map(traceOf))).map(({ id }) => id);
  await seedTaxonomy(store);
  for (const [at, passed] of [false, false, false, true].entries())
    await store.traces.judge(ids[at]!, 'check', { passed, judge: 'model', by: 'small' });
  const fault = { step: 2, type: 'policy-violation', reason: 'Broke a rule.' };
  await store.taxonomy.saveDiagnoses([
    { trajectory: ids[0]!, author: 'model', faults: [fault, { ...fault, step: 1 }] },
    { trajectory: ids[1]!, author: 'model', faults: [fault], carriedFrom: ids[0] },
    { trajectory: ids[3]!, author: 'model', faults: [fault] },
  ]);
  await store.lessons.add('m1', {
    rule: 'Obey.',
    type: fault.type,
    evidence: [],
    author: 'model',
    status: 'candidate',
  });

  const report = await learn(store);
  expect(report).toMatchObject({
    failures: 4,
    passes: 1,
    diagnosed: 3,
    unexplained: { count: 1, share: 0.25, examples: [ids[2]] },
  });
  expect(report.types[0]).toMatchObject({
    id: fault.type,
    count: 2,
    modelJudged: 2,
    labels: { model: 2, carried: 1 },
    lesson: 'm1',
  });
  const work = {
    model: 'small',
    modelCalls: 7,
    read: 5,
    judged: 4,
    stopped: 'Out of tokens.',
    dropped: [{ item: 'c', reason: 'Cut off.' }],
  };
  const text = learnView({ ...report, ...work }, { width: 200 });
  for (const part of [
    'small read 5 runs in 7 calls.',
    'Out of tokens.',
    'A model gave 4 of the verdicts: 1 passed, 3 failed.',
    '1 unexplained (25%).\nLabelled: 1 by code, 2 by a model (1 carried over from similar runs).',
    'Lesson m1 (by a model): Obey.',
    'c: Cut off.',
  ])
    expect(text).toContain(part);
});

it('counts across pages, and dates a run by its own time', async () => {
  const store = await scratchStore();
  await seedTaxonomy(store);
  const traces = Array.from({ length: 520 }, (_, at) => {
    const steps = [
      {
        index: 0,
        role: 'user' as const,
        text: `${at}`,
        at: at < 20 ? '2020-03-02T01:00:00+02:00' : undefined,
      },
    ];
    return traceOf({ request: '', made: [], task: `${at % 173}`, trial: at, trajectory: { steps } });
  });
  const faults = [{ step: 0, type: 'budget-breach', reason: '' }];
  await store.taxonomy.saveDiagnoses(
    (await store.traces.add(traces)).map(({ id }) => ({ trajectory: id, author: 'model', faults })),
  );
  const { types, trends } = await census(store, { since: moment('2020-03-02') });
  expect(types.get('budget-breach')).toMatchObject({ count: 520, tasks: 173 });
  expect(trends!.slices).toMatchObject([
    { name: 'before', runs: 20 },
    { name: 'since', runs: 500 },
  ]);
});

describe('trends', () => {
  type Run = { task: string; tags: string[]; types: string[] };
  const slicesOf = (runs: Run[], slicing: Slicing = { by: 'tag' }) => {
    const slices = new Slices(slicing);
    for (const { task, tags, types } of runs.toSorted((a, b) => a.task.localeCompare(b.task)))
      slices.add({ taskKey: task, tags, at: tags[0] ?? '' } as unknown as TraceHead, types);
    return slices.close();
  };
  const changesIn = (runs: Run[]) =>
    trendsOf(slicesOf(runs), { by: 'tag' }, new Taxonomy(startingTypes)).changes.map(
      ({ type, change, slice }) => `${type} ${change} in ${slice}`,
    );
  const release = (tag: string, counts: Record<string, number>, taskOf = (at: number) => `${at}`): Run[] =>
    Array.from({ length: 100 }, (_, at) => ({
      task: taskOf(at),
      tags: [tag],
      types: Object.keys(counts).filter((type) => at < counts[type]!),
    }));

  it('say rising, falling and gone only on evidence', () => {
    const runs = [
      ...release('v1', { a: 5, b: 5, c: 20, d: 2, e: 40 }),
      ...release('v2', { a: 30, b: 10, e: 10, f: 1 }),
    ];
    expect(changesIn(runs).sort()).toEqual([
      'a rising in v2',
      'c gone in v2',
      'd unseen in v2',
      'e falling in v2',
      'f new in v2',
    ]);
  });

  it('are not swayed by many trials of one task', () => {
    expect(
      changesIn([
        ...release('v1', { a: 5 }),
        ...release('v2', { a: 50 }, (at) => (at < 50 ? 'one' : `${at}`)),
      ]),
    ).toEqual([]);
  });

  it('count outside a slice what a slice of just the other runs would', () => {
    const run = fc.record({
      task: fc.constantFrom('1', '2', '3'),
      tags: fc.subarray(['x', 'y']),
      types: fc.subarray(['a', 'b']),
    });
    fc.assert(
      fc.property(fc.array(run, { maxLength: 20 }), (runs) => {
        for (const { name, outside } of slicesOf(runs)) {
          const [rest] = slicesOf(
            runs.filter(({ tags }) => !tags.includes(name)).map((one) => ({ ...one, tags: ['rest'] })),
          );
          expect(outside.size).toEqual(rest?.inside.size ?? { runs: 0, tasks: 0 });
          expect(outside.of('a').runs).toBe(rest?.inside.of('a').runs ?? 0);
          expect(outside.of('a').tasks).toBeCloseTo(rest?.inside.of('a').tasks ?? 0);
        }
      }),
    );
  });

  it('take a date or an age, and nothing ambiguous', () => {
    expect(moment('2 days', Date.UTC(2026, 2, 3))).toBe('2026-03-01T00:00:00.000Z');
    expect(moment('2026-03-01 14:00+01:00')).toBe('2026-03-01T13:00:00.000Z');
    for (const text of ['01/02/2026', '2026-02-30', '2026-13-01', '7', ''])
      expect(() => moment(text)).toThrow(/Give a date/);
  });
});

it("gives Fisher's p and Cohen's kappa for tables worked out in full", () => {
  // The lady tasting tea: 1 and 17 of the 70 ways.
  expect(fisher({ hits: 4, total: 4 }, { hits: 0, total: 4 })).toBeCloseTo(2 / 70, 12);
  expect(fisher({ hits: 1, total: 4 }, { hits: 3, total: 4 })).toBeCloseTo(34 / 70, 12);
  expect(fisher({ hits: 2, total: 3 }, { hits: 0, total: 7 })).toBeCloseTo((2 * 3) / 45, 12);
  expect(fisher({ hits: 5e4, total: 1e5 }, { hits: 5e4, total: 1e5 })).toBe(1);
  expect(fisher({ hits: 9e4, total: 1e5 }, { hits: 1e4, total: 1e5 })).toBeLessThan(1e-300);
  expect(kappa({ both: 20, onlyFirst: 5, onlySecond: 10, neither: 15 })).toBeCloseTo(0.4, 12);
  expect(kappa({ both: 5, onlyFirst: 0, onlySecond: 0, neither: 0 })).toBeNull();
});
