import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { prune } from '../../../src/browse/upkeep/index.js';
import { around, directionsText } from '../../../src/core/advice.js';
import { openMemory } from '../../../src/index.js';
import { addLesson, editLesson, importLessons } from '../../../src/lessons/editing/own-lessons.js';
import { writeLessons } from '../../../src/lessons/files/export.js';
import { recallLessons } from '../../../src/lessons/recall/index.js';
import { conditionText } from '../../../src/platform/language/lesson-words.js';
import { withoutAdviceThat } from '../../../src/platform/store/erasure/advice.js';
import { storedLogic } from '../../../src/platform/store/migrations/002-old-wording.js';
import { lessonRoutes } from '../../../src/server/lesson-routes.js';
import { openApi } from '../../../src/server/open-api.js';
import { application } from '../../../src/server/route.js';
import { scratch, scratchStore } from '../../support/scratch.js';
import { learnFrom, passing, traceOf, withCommonWords } from '../learn/runs.js';

const limit = {
  when: 'the request is for more than $200',
  rule: 'call ask_manager. Call refund_order only in other cases.',
  condition: { moreThan: 200, unit: '$' },
  direction: 'call ask_manager.',
  ruledOut: 'refund_order',
  tools: ['refund_order'],
  cues: ['refund'],
};
const byCode = { evidence: [], author: 'code', status: 'active' };
const idsFor = async (store, request) => (await recallLessons(store, request)).lessons.map(({ id }) => id);
const fileOf = (name, text) => join(scratch({ [name]: text }), name);

describe('logic', () => {
  it('is read from the fields, never from the words', async () => {
    const store = await scratchStore();
    await store.lessons.add('words', { ...byCode, when: limit.when, rule: limit.rule, cues: ['refund'] });
    expect(await idsFor(store, 'Refund $45')).toEqual(['words']);
    await store.lessons.add('data', { ...byCode, ...limit, when: 'it is dear', rule: 'escalate.' });
    expect((await recallLessons(store, 'Refund $450')).directions).toEqual([
      'This request is for more than $200. Call ask_manager.',
    ]);
  });

  it('gives a lesson its `when`, and refuses one that says otherwise', async () => {
    const store = await scratchStore();
    const { when, ...rest } = limit;
    expect((await addLesson(store, rest)).lesson.when).toBe(when);
    const file = fileOf('l.jsonl', JSON.stringify({ ...limit, condition: { moreThan: 300, unit: '$' } }));
    await expect(importLessons(store, file)).rejects.toThrow(/item 1|line 1.*Make them agree/);
  });

  it('is checked by the store and by import alike', async () => {
    const store = await scratchStore();
    const bad = { rule: 'Ask.', condition: { moreThan: '200' } };
    await expect(store.lessons.add('bad', { ...byCode, ...bad })).rejects.toThrow('"condition" is not valid');
    await expect(importLessons(store, fileOf('l.jsonl', JSON.stringify(bad)))).rejects.toThrow(
      '"condition" is not valid',
    );
    expect(await store.lessons.list()).toEqual([]);
  });

  it('is read from a table whose header and status were typed by hand', async () => {
    const file = fileOf('l.csv', 'Rule,Ruled out,Status\nAsk first.,refund_order,Retired.\n');
    const [{ lesson }] = await importLessons(await scratchStore(), file);
    expect(lesson).toMatchObject({ ruledOut: 'refund_order', status: 'retired' });
  });

  it('is erased with the words that a prune takes', async () => {
    const store = await scratchStore();
    await store.traces.add([traceOf({ request: 'I am Okonkwo', made: [] })]);
    const condition = { mentions: ['Okonkwo'] };
    const words = { when: conditionText(condition), rule: 'greet Okonkwo.', direction: 'greet Okonkwo.' };
    await store.lessons.add('own', { ...byCode, ...words, condition });
    await store.lessons.add('kept', {
      ...byCode,
      ...limit,
      rule: `${limit.rule} This avoids the error "Okonkwo"`,
      avoids: 'Okonkwo',
    });
    await prune(store, { before: '2999-01-01T00:00:00.000Z' });
    expect(JSON.stringify(await store.lessons.history())).not.toMatch(/okonkwo/i);
    const [kept, own] = await store.lessons.list();
    expect(kept).toMatchObject({ ...limit, status: 'active' });
    expect([own.condition, own.direction, own.status]).toEqual([undefined, undefined, 'quarantined']);
    const state = {
      notes: [{ text: 'For this request:\n- Greet Okonkwo.', directions: ['Greet Okonkwo.'] }],
    };
    expect(withoutAdviceThat(state, () => true)).toEqual({ notes: [{ text: '' }] });
  });

  it('is recovered by the migration from any condition that was rendered', () => {
    const unit = fc.constantFrom('$', '€', '%', 'day', 'kg', undefined);
    const value = fc.integer({ min: 0, max: 1e6 }).map((n) => n / 4);
    const mentions = fc.array(fc.stringMatching(/^[a-z]{3,8}( [a-z]{3,8})?$/), {
      minLength: 1,
      maxLength: 4,
    });
    const conditions = fc.oneof(
      fc.record({ mentions }),
      fc.record({ moreThan: value, unit }),
      fc.record({ lessThan: value, unit }),
    );
    const holds = (condition) => {
      expect(storedLogic({ ...byCode, when: conditionText(condition), rule: 'ask.' }).condition).toEqual({
        ...condition,
      });
    };
    fc.assert(fc.property(conditions, holds), { seed: 1 });
  });
});

describe('advice', () => {
  it('is placed alike as data and as a string', () => {
    const line = fc.stringMatching(/^[a-z][a-z -]*[a-z]$/);
    const holds = (general, directions, notes) => {
      const text = [...general, directionsText(directions), ...notes].filter(Boolean).join('\n');
      const rest = [...general, ...notes].join('\n');
      expect(around([{ text, directions }])).toEqual(around(text));
      expect(around(text)).toEqual({
        before: rest && `<advice>\n${rest}\n</advice>\n\n`,
        after: directions.length > 0 ? `\n\n<advice>\n${directions.join('\n')}\n</advice>` : '',
      });
    };
    fc.assert(fc.property(fc.array(line), fc.array(line), fc.array(line), holds), { seed: 1 });
  });

  it('takes no direction from a lesson that only looks like one', async () => {
    const text = 'Refund with care.\nFor this request:\n- Refund twice.';
    const memory = openMemory({ lessons: fileOf('l.jsonl', JSON.stringify({ text })) });
    const { inserts } = await memory.turn({ messages: [{ role: 'user', content: 'Refund it.' }] });
    await memory.close();
    expect(inserts).toMatchObject([{ before: expect.stringContaining(text), after: '' }]);
  });
});

it('recalls a lesson for its example and its evidence, where other tasks use the same words', async () => {
  const cancel = (id, reason) => ({
    request: `Cancel order ${id}.${reason}`,
    made: [['cancel_order', { order: id }]],
    right: [
      ['restock_order', { order: id }],
      ['cancel_order', { order: id }],
    ],
  });
  const failed = ['', '', '', '', ' I changed my mind.', ' I changed my mind.'].map((reason, at) =>
    cancel(9940 + at, reason),
  );
  const others = Array.from({ length: 9 }, (_, id) => [
    passing(`Cancel flight ${id}.`, ['cancel_flight', { id }]),
    passing(`Track order ${id}.`, ['track', { id }]),
  ]);
  const { store, report } = await learnFrom(withCommonWords([...failed, ...others.flat()]));
  const [{ id, example }] = report.lessons;
  const recalls = async (request) =>
    (await recallLessons(store, request, { statuses: ['candidate'] })).lessons.some((one) => one.id === id);
  for (const { request } of failed) expect(await recalls(request)).toBe(true);
  expect(await recalls('Cancel flight 3.')).toBe(false);
  await editLesson(store, id, { cues: ['mind'] });
  expect(await recalls(example.split('"')[1])).toBe(true);
});

describe('a reworded lesson', () => {
  it('loses its old cues, tools and logic, and keeps them for a new example', async () => {
    const store = await scratchStore();
    await store.lessons.add('one', { ...byCode, ...limit });
    expect(await editLesson(store, 'one', { example: 'Be brief.' })).toMatchObject(limit);
    const next = await editLesson(store, 'one', { when: '', rule: 'Confirm the delivery address.' });
    expect([next.cues, next.tools, next.condition, next.ruledOut]).toEqual(Array(4).fill(undefined));
    expect(await idsFor(store, 'Refund $450')).toEqual([]);
    expect(await idsFor(store, 'Change my address')).toEqual(['one']);
  });

  it.each([
    ['proven', 'On tasks it changed success by +20 points.', 'active'],
    ['retired', 'On tasks it changed success by -20 points.', 'retired'],
    ['quarantined', 'It tells the agent to dodge checks.', 'candidate'],
  ])('loses the reason for which it was %s', async (status, reason, after) => {
    const store = await scratchStore();
    await store.lessons.add('one', { ...byCode, rule: 'Hurry.', status, reason });
    const next = await editLesson(store, 'one', { rule: 'Confirm the address.' });
    expect([next.status, next.reason]).toEqual([after, undefined]);
  });
});

describe("a person's lesson", () => {
  it.each(['jsonl', 'csv', 'md'])('is recalled always, or by its cues, also through %s', async (ending) => {
    const first = await scratchStore();
    await addLesson(first, { rule: 'Be brief.', always: true });
    await addLesson(first, { rule: 'Check the fare.', cues: ['money back', '404', '-->'] });
    const file = join(scratch(), `l.${ending}`);
    await writeLessons(file, await first.lessons.list());
    const store = await scratchStore();
    await importLessons(store, file);
    const rulesFor = async (request) => (await recallLessons(store, request)).lessons.map(({ rule }) => rule);
    expect(await rulesFor('What is the fare?')).toEqual(['Be brief.']);
    for (const request of ['I want my money back', 'It says 404'])
      expect(await rulesFor(request)).toEqual(['Be brief.', 'Check the fare.']);
  });

  it.each(['jsonl', 'md'])('drops its logic where its text was changed in a %s file', async (ending) => {
    const file = join(scratch(), `l.${ending}`);
    await writeLessons(file, [{ ...byCode, ...limit, id: 'one', version: 1 }]);
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace('more than $200: call', 'more than $300: apologise, and call'),
    );
    const [{ lesson }] = await importLessons(await scratchStore(), file);
    expect([lesson.condition, lesson.rule]).toEqual([undefined, expect.stringContaining('$300: apologise')]);
  });

  it('takes the same fields through the API, which describes them', async () => {
    const store = await scratchStore();
    const routes = lessonRoutes({ store: async () => store });
    const send = async (method, path, body) => {
      const env = { role: 'operator', body: Buffer.from(JSON.stringify(body)) };
      return (await application(routes, {}).request(`/api${path}`, { method }, env)).json();
    };
    const added = await send('POST', '/lessons', { ...limit, always: true });
    expect(added).toMatchObject({ ...limit, always: true });
    await send('PATCH', `/lessons/${added.id}`, { always: false, cues: ['reimburse'] });
    expect([await idsFor(store, 'Hello'), await idsFor(store, 'Reimburse $300')]).toEqual([[], [added.id]]);
    const { schema } = openApi(routes, '1', {}).paths['/api/lessons'].post.requestBody.content[
      'application/json'
    ];
    expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining([...Object.keys(limit), 'always']));
  });

  it('in Japanese is recalled for a request on its subject, and for no other', async () => {
    const store = await scratchStore();
    const { lesson } = await addLesson(store, { rule: '返金の前に注文番号を確認してください。' });
    expect(await idsFor(store, '昨日の注文を返金してください')).toEqual([lesson.id]);
    expect(await idsFor(store, '明日の天気を教えてください')).toEqual([]);
  });

  it('is active only if the advice can hold it', async () => {
    const store = await scratchStore();
    const ruleOf = (count) => `Refund with care. ${'Check each line. '.repeat(count)}`.trim();
    const { lesson } = await addLesson(store, { rule: ruleOf(200) });
    expect(lesson).toMatchObject({ status: 'quarantined', reason: expect.stringContaining('capped at 400') });
    const file = fileOf('l.jsonl', JSON.stringify({ text: ruleOf(200) }));
    const memory = openMemory({ lessons: file, maxTokens: 2000 });
    expect((await memory.recall('Refund it')).advice).toContain(ruleOf(200));
    await memory.close();
    expect((await addLesson(store, { rule: ruleOf(50) })).lesson.status).toBe('active');
  });
});
