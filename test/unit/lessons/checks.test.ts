import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { prune } from '../../../src/browse/upkeep/index.js';
import {
  addLesson,
  editLesson,
  importLessons,
  loadLessons,
} from '../../../src/lessons/editing/own-lessons.js';
import { rollBack } from '../../../src/lessons/editing/roll-back.js';
import { lessonsAs, writeLessons } from '../../../src/lessons/files/export.js';
import { backtestRoutes } from '../../../src/server/backtest-routes.js';
import { browsing } from '../../../src/server/browsing.js';
import { lessonRoutes } from '../../../src/server/lesson-routes.js';
import { application } from '../../../src/server/route.js';
import { scratch, scratchStore } from '../../support/scratch.js';
import { overLimit, refund, runOf } from '../learn/checks/runs.js';

const rule = 'Ask a manager first.';
const draft = { rule, check: overLimit, evidence: [], author: 'model', status: 'active' } as const;

describe("a lesson's check", () => {
  it.each(['l.jsonl', 'l.csv', 'l.md'])(
    'is carried by %s, also beside another with the same words',
    async (name) => {
      const checks = [
        { tool: 'pay', stopWhen: 'args.to == "a, b" &&\n args.n > 1' },
        { stopWhen: "reply == '-->'" },
      ];
      const [store, served] = [await scratchStore(), await scratchStore()];
      for (const check of [...checks, ...checks]) await addLesson(store, { rule, check });
      const file = join(scratch(), name);
      await writeLessons(file, await store.lessons.list());
      await loadLessons(served, file);
      expect((await served.lessons.list()).map(({ check }) => check)).toEqual(expect.arrayContaining(checks));
      expect((await importLessons(store, file)).map(({ added }) => added)).toEqual([false, false]);
    },
  );

  it.each(['\r\n', '\r'])('is read from Markdown whose lines end in %j', async (ending) => {
    const store = await scratchStore();
    const text = lessonsAs('markdown', [{ ...draft, id: 'a', version: 1 }]).replaceAll('\n', ending);
    const added = await importLessons(store, join(scratch({ 'l.md': text }), 'l.md'));
    expect(added).toMatchObject([{ lesson: { rule, check: overLimit } }]);
  });

  it('is refused in a file by line and column, and nothing is added', async () => {
    const store = await scratchStore();
    const lines = [{ text: 'Fine.' }, { text: rule, check: { tool: 'refund', stopWhen: 'args.a > limit' } }];
    const file = join(
      scratch({ 'l.jsonl': lines.map((line) => JSON.stringify(line)).join('\n') }),
      'l.jsonl',
    );
    await expect(importLessons(store, file)).rejects.toThrow(/2.*column 10/);
    expect(await store.lessons.list()).toEqual([]);
  });

  it('is refused where redaction would change it', async () => {
    const check = { tool: 'log_in', stopWhen: `args.key == 'sk-${'x7'.repeat(20)}'` };
    await expect((await scratchStore()).lessons.add('a', { ...draft, check })).rejects.toThrow('secret');
  });

  it('loses its proof when it changes, and comes back with a rollback', async () => {
    const store = await scratchStore();
    await store.lessons.add('a', { ...draft, status: 'proven' });
    expect(await editLesson(store, 'a', { check: overLimit })).toMatchObject({ version: 1 });
    const removed = await editLesson(store, 'a', { check: null });
    expect([removed.status, removed.check]).toEqual(['active', undefined]);
    expect((await rollBack(store, removed)).check).toEqual(overLimit);
  });

  it("outlasts new words, unless it restated code's old ones", async () => {
    const store = await scratchStore();
    await store.lessons.add('a', draft);
    await store.lessons.add('b', { ...draft, author: 'code' });
    await editLesson(store, 'b', { cues: ['refund'] });
    expect((await editLesson(store, 'a', { rule: 'Ask.' })).check).toEqual(overLimit);
    expect((await editLesson(store, 'b', { rule: 'Ask above $500.' })).check).toBeUndefined();
  });

  it.each([
    ["args.name == 'Okafor'", false],
    ["args.name.matches(r'\\bOkafor\\b')", false],
    ['args.amount > 1 // as for Okafor', false],
    ['args.amount == 73912', false],
    ['has(args.cards.visa_88213)', false],
    ["calls.exists(c, c.failed) && args.id.startsWith('A')", true],
  ])('goes whole if a pruned run has a word of %s', async (stopWhen, stays) => {
    const store = await scratchStore();
    const own = runOf('I am Okafor. My card visa_88213 exists, but it failed on calls.', false, [
      refund(73912),
    ]);
    const [{ id }] = (await store.traces.add([
      own,
      runOf('Refund my cards, by name.', true, [refund(5)]),
    ])) as never;
    await store.lessons.add('a', { ...draft, check: { tool: 'refund', stopWhen } });
    await store.lessons.edit((await store.lessons.list())[0]!, { pinned: true });
    await prune(store, { trajectories: [id] });
    const kept = stays ? { tool: 'refund', stopWhen } : undefined;
    const versions = await store.lessons.versions('a');
    expect(versions.map((one) => [one.rule, one.check])).toEqual(versions.map(() => [rule, kept]));
    expect((await store.lessons.list())[0]?.check).toEqual(kept);
  });

  it('is written, back-tested and removed through the API', async () => {
    const store = await scratchStore();
    await store.traces.add([runOf('1', false, [refund(300)]), runOf('2', true, [refund(150)])]);
    const memory = { store: async () => store } as never;
    const browser = browsing(memory, { location: ':memory:' }, () => {});
    const app = application([...lessonRoutes(memory), ...backtestRoutes(memory, browser)], {});
    const send = async (method, path, body) => {
      const admitted = { role: 'operator', body: Buffer.from(JSON.stringify(body)) };
      const response = await app.request(`/api${path}`, { method }, admitted);
      return { code: response.status, ...((await response.json()) as { id: string }) };
    };
    const { id } = await send('POST', '/lessons', { rule, check: overLimit });
    expect(await send('POST', '/backtest', {})).toMatchObject({
      lessons: [{ id, failedRuns: 1, passedRuns: 0 }],
      passed: true,
    });
    const check = { tool: 'refund', stopWhen: 'args.amount > 100' };
    expect(await send('POST', '/backtest', { check })).toMatchObject({ passed: false });
    expect(await send('PATCH', `/lessons/${id}`, { check: { stopWhen: '(' } })).toMatchObject({ code: 400 });
    expect(await send('PATCH', `/lessons/${id}`, { pinned: true })).toMatchObject({ check: overLimit });
    expect(await send('PATCH', `/lessons/${id}`, { check: null })).not.toHaveProperty('check');
  });
});
