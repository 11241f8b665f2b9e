import { expect, test } from 'vitest';
import { Outage } from '../../../../src/core/errors.js';
import { collect } from '../../../support/scratch.js';
import { actorModel, asked, isAdvised, lab, numberOf, questions } from './support.js';

const methods = ['lessons', 'retry'];
const houseRules = { tasks: 'house-rules', methods, limit: 4, train: 30 };

test("lessons reach their own method's test tasks, and nothing else", async () => {
  const { run, store } = await lab({});
  const rule = 'MINE: invoice, ticket, customer, part, order.';
  await store.lessons.add('mine', { rule, evidence: [], author: 'person', status: 'active' });
  const model = actorModel(() => 'Done.');
  const report = await run({ ...houseRules, model });
  const [{ learning, ...taught }, retry] = report.methods;
  const advised = report.results.filter(({ lessons }) => lessons.length > 0);

  expect(new Set(advised.map(({ method }) => method))).toEqual(new Set(['lessons']));
  expect(model.requests.filter(isAdvised)).toHaveLength(advised.length);
  const shown = learning.lessons.find(({ id }) => id === advised[0].lessons[0]);
  expect(model.requests.map(asked).join()).toMatch(new RegExp(/: (.*)/.exec(shown.text)[1], 'i'));
  expect(JSON.stringify(model.requests)).not.toContain('MINE');

  expect(await store.lessons.list()).toHaveLength(1);
  expect(await collect(store.traces.read())).toEqual([]);
  const idsIn = async (agent) =>
    (await collect(store.forAgent(agent).traces.read())).map(({ trajectory }) => trajectory.task.id).sort();
  expect(await idsIn(learning.agent)).toEqual(
    Array.from({ length: 30 }, (_, at) => `train-${at + 1}`).sort(),
  );
  expect(await idsIn(taught.agent)).toEqual([1, 2, 3, 4].map((at) => `test-${at}`));

  expect(taught).toMatchObject({ firstAttempt: null, transfer: { tasks: 4 }, tokensPerTask: 100 + 3000 / 4 });
  expect(retry.transfer).toBeNull();
  expect(report).toMatchObject({
    baseline: 'retry',
    comparisons: [{ method: 'lessons', score: 'transfer' }],
  });
});

test('lessons stay frozen across a resume, whatever happens to the store', async () => {
  const { run, store } = await lab({});
  const settings = { ...houseRules, model: actorModel(() => 'Done.'), concurrency: 1 };
  const undisturbed = await run(settings);

  const stop = new AbortController();
  const emit = (event) => event.label === 'test' && stop.abort();
  const { agent } = (await run(settings, { signal: stop.signal, emit })).methods[0].learning;
  const { lessons } = store.forAgent(agent);
  for (const lesson of await lessons.list()) await lessons.edit(lesson, { status: 'retired' });

  const shown = ({ results }) => results.map((result) => result.lessons);
  expect(shown(undisturbed).flat()).not.toEqual([]);
  expect(shown(await run(settings))).toEqual(shown(undisturbed));
});

test('a learning phase that was cut short is finished before any test task', async () => {
  const { run } = await lab({ tasks: questions(8) });
  let paid = 2;
  const model = actorModel(() => (paid-- > 0 ? 'right' : new Outage('quota', 'No credit.')));
  const stopped = await run({ methods, model, concurrency: 1 });
  expect(stopped).toMatchObject({ stopped: 'No credit.', counted: 0, comparisons: [] });
  expect(stopped.methods[0].learning).toBeUndefined();

  paid = 100;
  const resumed = await run({ methods, model });
  expect(resumed).toMatchObject({ counted: 4, methods: [{ learning: { tasks: 4, errors: 0 } }, {}] });
  // With no lesson to show, the attempt is the baseline's own.
  expect(resumed.modelCalls).toBe(2 + 4);
});

test("the user's tasks are split by the seed", async () => {
  const { run } = await lab({ tasks: questions(10) });
  const sides = async (seed) => {
    const model = actorModel(() => 'right');
    await run({ methods: ['lessons'], model, seed, train: 3, concurrency: 1 });
    return model.requests.map(numberOf);
  };
  const first = await sides(1);
  expect(new Set(first).size).toBe(10);
  expect(await sides(1)).toEqual(first);
  expect(await sides(2)).not.toEqual(first);
});

test('an edit to the tasks before a resume moves no training task into the test', async () => {
  const tasks = questions(8);
  const { run } = await lab({ tasks });
  const model = actorModel(() => 'right');
  const stop = new AbortController();
  await run(
    { methods, model },
    { signal: stop.signal, emit: (event) => event.label === 'test' && stop.abort() },
  );
  const trained = model.requests.map((request) => `q${numberOf(request)}`);

  tasks.splice(0, 8, ...tasks.filter(({ id }) => trained.includes(id)), ...questions(9).slice(8));
  expect((await run({ methods, model })).results.map(({ task }) => task)).toEqual(['q9', 'q9']);
});

test.each([
  [{ train: 3 }, /3 for training and 0 for the test/],
  [{ tasks: 'house-rules', split: 'train' }, /train-1 has the same input as training task train-1/],
])('an empty or overlapping split is refused before any call: %j', async (settings, message) => {
  const { run } = await lab({ tasks: questions(3) });
  const model = actorModel(() => 'right');
  await expect(run({ methods, model, ...settings })).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});
