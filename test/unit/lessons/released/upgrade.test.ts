// The samples were written by the first release, from examples/house-rules/runs.jsonl and two lessons of a person.
// given.json has the advice that it gave from that store, and what it added to one conversation.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { noLogic } from '../../../../src/core/lesson.js';
import { openMemory } from '../../../../src/index.js';
import { learn } from '../../../../src/learn/index.js';
import { importLessons } from '../../../../src/lessons/editing/own-lessons.js';
import { writeLessons } from '../../../../src/lessons/files/export.js';
import { recallLessons } from '../../../../src/lessons/recall/index.js';
import { contentOf } from '../../../../src/platform/store/lesson-schema.js';
import { importTraces } from '../../../../src/traces/import.js';
import { readTraces } from '../../../../src/traces/read-traces.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const sample = (name) => gunzipSync(readFileSync(new URL(`${name}.gz`, import.meta.url)));
const copyOf = (name) => join(scratch({ [name]: sample(name) }), name);
const given = JSON.parse(sample('given.json').toString());

/** Here the release also directed the agent to cancel an order. That lesson is now given whole. */
const expected = {
  ...given.advice,
  'Change the email of customer 8.': expect.stringMatching(
    /^Lessons .*\n- When the task needs cancel_order.*\n.*\nFor this request:\n- When the task needs change_email.*$/,
  ),
};

async function adviceFrom(store) {
  const advice = {};
  for (const request of Object.keys(given.advice))
    advice[request] = (await recallLessons(store, request)).advice;
  return advice;
}

async function storeFrom(file) {
  const store = await scratchStore();
  await importLessons(store, file);
  return store;
}

test('a released store gives the same advice, and finds its Japanese lesson', async () => {
  const store = await scratchStore({ location: copyOf('store.db') });
  expect(await adviceFrom(store)).toEqual(expected);
  expect((await recallLessons(store, '返金をお願いします')).lessons).toMatchObject([{ id: 'japanese' }]);
  const conditions = (await store.lessons.versions('edited')).map(({ condition }) => condition);
  expect(conditions).toEqual([{ moreThan: 90, unit: '$' }, undefined]);
});

test('its lessons get the logic that learn writes today', async () => {
  // Only the runs show whether a request that has the prefix needs the lesson.
  const logicOf = ({ prefix: _, ...lesson }) => Object.keys(noLogic).map((name) => lesson[name]);
  const fresh = await scratchStore();
  await importTraces(fresh, readTraces('examples/house-rules/runs.jsonl'));
  const { lessons } = await learn(fresh);
  const upgraded = await (await scratchStore({ location: copyOf('store.db') })).lessons.list();
  expect(lessons.filter(({ condition, order }) => condition ?? order)).toHaveLength(7);
  for (const lesson of lessons)
    expect(logicOf(upgraded.find(({ id }) => id === lesson.id))).toEqual(logicOf(lesson));
});

test('its notes are put back byte for byte', async () => {
  const location = copyOf('store.db');
  const store = await scratchStore({ location });
  for (const lesson of await store.lessons.list()) await store.lessons.edit(lesson, { status: 'retired' });
  const memory = openMemory({ store: location });
  const messages = [
    ...given.messages,
    { role: 'assistant', content: 'Done.' },
    { role: 'user', content: 'Thanks.' },
  ];
  const { inserts } = await memory.turn({ messages }, 'one');
  await memory.close();
  expect(given.inserts).toMatchObject([
    { before: expect.stringContaining('INV-'), after: expect.stringContaining('ask_manager') },
  ]);
  expect(inserts).toEqual(given.inserts);
});

test.each(['jsonl', 'csv'])('a released export as %s gives the advice of its store', async (ending) => {
  expect(await adviceFrom(await storeFrom(copyOf(`lessons.${ending}`)))).toEqual(expected);
});

test('a released export as Markdown, which has no cues, keeps its words and gives directions', async () => {
  const store = await storeFrom(copyOf('lessons.md'));
  const directionsFor = async (request) => (await recallLessons(store, request)).directions;
  for (const request of ['Refund $450 on order 1.', 'Cancel order 9946.', 'Buy 91 of part bk142.']) {
    const [, direction] = given.advice[request].split('For this request:\n- ');
    expect(await directionsFor(request)).toEqual([direction]);
  }
  expect((await recallLessons(store, 'Refund $45')).advice).not.toContain('ask_manager');
  const file = join(scratch(), 'again.md');
  await writeLessons(file, await store.lessons.list());
  const linesOf = (text) => text.split('\n<!--')[0].split('\n').sort();
  expect(linesOf(readFileSync(file, 'utf8'))).toEqual(linesOf(sample('lessons.md').toString()));
});

test.each(['jsonl', 'csv', 'md'])(
  'a new export as %s keeps every field, imported or served',
  async (ending) => {
    const store = await scratchStore({ location: copyOf('store.db') });
    const file = join(scratch(), `lessons.${ending}`);
    await writeLessons(file, await store.lessons.list());
    const imported = await storeFrom(file);
    const contents = async ({ lessons }) =>
      (await lessons.list())
        .map((lesson) => ({ ...contentOf(lesson), type: undefined, tools: lesson.tools ?? [] }))
        .sort((a, b) => a.rule.localeCompare(b.rule));
    expect(await contents(imported)).toEqual(await contents(store));
    const memory = openMemory({ lessons: file });
    for (const request of ['Refund $450 on order 1.', 'Refund $45 on order 1.'])
      expect((await memory.recall(request)).advice).toBe(given.advice[request]);
    await memory.close();
  },
);
