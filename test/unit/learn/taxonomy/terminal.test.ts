import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aligned } from '../../../../src/browse/aligned.js';
import { decisiveFaults } from '../../../../src/browse/decisive-faults.js';
import { judgeAgreement } from '../../../../src/browse/judge-agreement.js';
import { label, worthLabelling } from '../../../../src/browse/label.js';
import { show } from '../../../../src/browse/show.js';
import { showRun } from '../../../../src/browse/show-run.js';
import { labelling } from '../../../../src/cli/labelling.js';
import { cellsIn, rowsOf } from '../../../../src/cli/views/page.js';
import { trajectoryView } from '../../../../src/cli/views/trajectory.js';
import { numbered } from '../../../../src/core/trial.js';
import { learn } from '../../../../src/learn/index.js';
import { upheld } from '../../../../src/learn/taxonomy/index.js';
import { addLesson, editLesson, importLessons } from '../../../../src/lessons/editing/own-lessons.js';
import { ownLine } from '../../../../src/traces/formats/own.js';
import { unrepeat } from '../../../support/cli.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { seedTaxonomy } from '../../../support/starting-types.js';
import { learnFrom, type Sketch, traceOf } from '../runs.js';
import { countsIn, overcharge, refund } from './support.js';

const trials: Sketch[] = [
  overcharge(12, { task: '7', trial: 0 }),
  overcharge(12, { task: '7', trial: 1, made: [['charge', { cents: 1200 }]], passed: true }),
  overcharge(47, { task: '8' }),
];

describe('show', () => {
  it('finds a run, a type or a lesson, and lists the choices where several fit', async () => {
    const { store, report } = await learnFrom(trials);
    const { id } = await showRun(store, '7/0');
    expect(await show(store, id.slice(0, 6).toUpperCase(), true)).toMatchObject({
      run: { id },
      beside: { source: { trial: 1 } },
    });
    expect(await show(store, 'charge with')).toMatchObject({ kind: 'type', type: { count: 2 } });
    expect(await show(store, report.lessons[0]!.id.slice(0, 6))).toMatchObject({ kind: 'lesson' });
    await expect(show(store, '7')).rejects.toThrow(/7\/0 +failed\n.*7\/1 +passed/);
    await expect(show(store, '8', true)).rejects.toThrow('No other run of this task passed');
    await expect(show(store, 'nothing')).rejects.toThrow('There is no run, type or lesson nothing');
  });

  it('marks the faulty step, and gives the three levels and the lessons seen', async () => {
    const { store, report } = await learnFrom(trials);
    const { id } = await showRun(store, '7/0');
    const faults = [{ step: 4, reason: 'Never checked.' }];
    await store.taxonomy.saveDiagnoses([
      { trajectory: id, author: 'model', faults, micro: 'Used dollars.', merged: 'Use cents.' },
    ]);
    await store.lessons.expose(id, [
      { lesson: report.lessons[0]!.id, version: 1, shown: true, probability: 1 },
    ]);
    const text = trajectoryView(await showRun(store, id), { width: 100 });
    expect(text).toMatch(
      /✗ 2 assistant\n +│→ charge\(\{"cents":12\}\)\n +✗ Decisive: charge with the wrong `cents` \(by code\)/,
    );
    expect(text).toMatch(
      /Never checked.*this run alone.*Used dollars.*Lessons for these.*times 100.*Merged.*Use cents.*Lessons that it saw/s,
    );
  });

  it("keeps a trace's text as text, inside its column", async () => {
    const odd = '\x1b[2J\u202e\r✗ 9 user\n✗ 9 user\u2028✗ 9 user 日本語'.repeat(9);
    const { store } = await learnFrom([
      refund(odd, { task: 'a', reply: odd, made: [[odd, { odd }, odd]] }),
      refund('Hi', { task: 'b' }),
    ]);
    const [run, other] = [await showRun(store, 'a/0'), await showRun(store, 'b/0')];
    for (const beside of [undefined, other]) {
      const lines = trajectoryView(run, { width: 80, full: true }, beside).split('\n');
      expect(lines.join('')).not.toMatch(/[\p{Cc}\p{Cf}\u2028]/u);
      expect(lines.filter((line) => line.startsWith('✗ 9'))).toEqual([]);
      expect(lines.filter((line) => line.includes('│') && cellsIn(line) > 80)).toEqual([]);
    }
  });

  it('loses no character in wrapping, and no step in aligning', () => {
    const steps = fc
      .array(fc.record({ role: fc.constantFrom('user', 'assistant'), text: fc.constantFrom('a', 'b') }))
      .map(numbered);
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '語', '😀'), maxLength: 80, size: 'max' });
    fc.assert(
      fc.property(steps, steps, text, (left, right, line) => {
        const pairs = aligned(left, right);
        expect([0, 1].map((side) => pairs.flatMap((pair) => pair[side] ?? []))).toEqual([
          [...left.keys()],
          [...right.keys()],
        ]);
        const rows = [...rowsOf(line, 9)];
        expect(rows.join('').replaceAll(' ', '')).toBe(line.replaceAll(' ', ''));
        expect(Math.max(...rows.map(cellsIn))).toBeLessThanOrEqual(9);
      }),
    );
  });
});

describe('label', () => {
  it('overrules the grade and the detectors, at once and after learn', async () => {
    const { store, report } = await learnFrom([...trials, overcharge(83, { task: '9' })]);
    await seedTaxonomy(store);
    await label(store, '7/0', { passed: true });
    await label(store, '8', { passed: false, step: 4, type: 'policy', note: 'Curt.' });
    const expected = { 'Policy violation': 1, 'charge with the wrong `cents`': 1 };
    expect(await countsIn(store)).toEqual(expected);
    const { id, examples } = report.types[0]!;
    expect((await upheld(store, id, examples)).map(({ task }) => task).sort()).toEqual(['7', '9']);
    await learn(store);
    expect(await countsIn(store)).toEqual(expected);
    expect(await decisiveFaults(store)).toMatchObject([
      { task: '8', step: 4, reason: 'Curt.', author: 'person' },
      { task: '9', step: 2 },
    ]);
  });

  it('stores nothing of a label that is not sound', async () => {
    const { store } = await learnFrom(trials);
    await expect(label(store, '7/1', { passed: false, step: 9 })).rejects.toThrow('Its steps go from 0 to 4');
    await expect(label(store, '7/1', { passed: false, type: 'charge' })).rejects.toThrow('--step');
    await expect(label(store, '7/0', { passed: true, step: 2 })).rejects.toThrow('no faulty step');
    expect(await store.traces.count()).toMatchObject({ passed: 1, failed: 2 });
  });

  it('picks unlike runs, asks blind, and measures the judge', async () => {
    const store = await scratchStore();
    const requests = [...Array(6).fill('Refund my shoes'), 'Book a table tonight', 'Reset the password'];
    const added = await store.traces.add(
      requests.map((request, trial) => traceOf({ request, trial, made: [], passed: null })),
    );
    for (const { id } of added)
      await store.traces.judge(id, 'check', { passed: false, judge: 'model', by: 'small' });
    const ids = await worthLabelling(store, 3);
    const answers = ['maybe', 'F', '99', '2', '+Wrong tone', 'Curt.', 'pass', 's'];
    let screen = '';
    const ask = async (question: string) => {
      screen += question;
      return answers.shift();
    };
    const labelled = await labelling(store, ids, ask, 80);
    for (const request of requests) expect(screen).toContain(request);
    expect(screen).not.toMatch(/failed|small/);
    expect(labelled).toMatchObject([
      { faults: [{ step: 2, typeName: 'Wrong tone', reason: 'Curt.' }] },
      { verdict: { passed: true } },
    ]);
    expect(await judgeAgreement(store)).toMatchObject([
      { model: 'small', runs: 2, agreed: 1, falseAlarms: 1, missedFailures: 0, kappa: 0 },
    ]);
    expect(await worthLabelling(store, 99)).toHaveLength(6);
  });
});

describe("a person's lessons", () => {
  it('start active, and are added once', async () => {
    const store = await scratchStore();
    const { lesson } = await addLesson(store, { rule: 'Ask first.', when: 'When refunding:' });
    expect(lesson).toMatchObject({ when: 'refunding', status: 'active', author: 'person' });
    const folder = scratch({
      'a.jsonl': `{"text": "When refunding: Ask first."}\n{"Text": "Be brief.", "id": "${lesson.id}"}\n{"text": "Old.", "status": "retired"}`,
      'bad.jsonl': '{"text": "New."}\n{"text": " "}',
    });
    expect(await importLessons(store, join(folder, 'a.jsonl'))).toMatchObject([
      { added: false },
      { added: true, lesson: { rule: 'Be brief.', status: 'active' } },
      { added: true, lesson: { status: 'retired' } },
    ]);
    await expect(importLessons(store, join(folder, 'bad.jsonl'))).rejects.toThrow('line 2');
    expect(await store.lessons.list()).toHaveLength(3);
  });

  it('become theirs by an edit, which learn leaves alone and a proof does not cover', async () => {
    const { store, report } = await learnFrom(trials);
    const { id } = await store.lessons.edit(report.lessons[0]!, { status: 'proven' });
    const edited = await editLesson(store, id, { rule: 'Use cents.', example: '' });
    expect(edited).toMatchObject({ version: 3, author: 'person', status: 'active' });
    expect((await learn(store)).lessons).toMatchObject([
      { id, text: expect.stringMatching(/^When .*: Use cents\.$/) },
    ]);
  });
});

it('diagnoses only the runs of the paths given, and writes no lesson', async () => {
  const lines = (file: string, ...sketches: Sketch[]) =>
    sketches
      .map(traceOf)
      .map((trace) => ownLine({ ...trace, source: { ...trace.source, file } }))
      .join('');
  const folder = scratch({
    'a.jsonl': lines('a.jsonl', ...trials),
    'b.jsonl': lines('b.jsonl', refund('Hi', { task: 'r' }), { request: 'Yo', made: [], passed: null }),
  });
  expect((await unrepeat(folder, ['diagnose', 'a.jsonl'])).stdout).toContain(
    '2 failed runs: 2 traced to a step, 2 with a type.',
  );
  expect((await unrepeat(folder, ['diagnose', 'b.jsonl', '--json'])).json.diagnoses).toMatchObject([
    {
      file: 'b.jsonl',
      task: 'r',
      trial: 0,
      step: 2,
      speaker: null,
      type: expect.stringMatching(/^unwanted-write/),
    },
    { task: 'Yo', step: null, type: null },
  ]);
  expect((await unrepeat(folder, ['lessons', 'approve', '--all', '--json'])).json).toEqual({ lessons: [] });
});
