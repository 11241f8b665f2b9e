import { join } from 'node:path';
import { expect, test } from 'vitest';
import { servedModel, unrepeat } from '../../support/cli.js';
import type { Body } from '../../support/model-server.js';
import { scratch, scratchStore } from '../../support/scratch.js';

const capitals = '\ufeffCapitals\r\n\r\nID;Input;Expected\r\nau;Capital of Australia?;Canberra\r\n';
const pupil = ({ messages }: Body) => {
  if (messages.at(-1).content.includes('Write your note'))
    return 'I named the largest city. I will name the seat of government.';
  return messages.at(-1).content.includes('seat of government') ? 'canberra.' : 'Sydney';
};

test('a task file fails, reflects and passes, and a later process recalls the reflection', async () => {
  const folder = scratch({ 'tasks.csv': capitals });
  const model = await servedModel(pupil);
  const args = ['run', 'tasks.csv', ...model.flags, '--price', '1,2', '--json'];

  const { status, json } = await unrepeat(folder, args);
  expect(status).toBe(0);
  expect(json).toMatchObject({
    total: 1,
    passed: 1,
    modelCalls: 3,
    results: [{ task: 'au', passed: true, trials: 2 }],
  });
  expect(json.spent.reflector).toEqual({ calls: 1, inputTokens: 10, outputTokens: 5, cost: 0.00002 });
  expect(JSON.stringify(model.requests)).not.toContain('Canberra');
  expect(new Set(model.requests.map(({ seed }) => seed)).size).toBe(3);

  expect((await unrepeat(folder, [...args, '--recall', 'reflections'])).json.results[0].trials).toBe(1);
});

test('a recalled lesson reaches the request, and its exposure is recorded', async () => {
  const folder = scratch({ 'tasks.csv': capitals });
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  const lesson = { evidence: [], author: 'code', status: 'candidate' } as const;
  await store.lessons.add('capital', { ...lesson, rule: 'A capital is the seat of government.' });
  await store.lessons.add('refund', { ...lesson, rule: 'Refunds are in cents.' });
  const model = await servedModel(pupil);

  const { json } = await unrepeat(folder, ['run', 'tasks.csv', ...model.flags, '--json']);
  expect(json.results[0]).toMatchObject({ passed: true, trials: 1, lessons: ['capital'] });
  expect(await store.lessons.exposures(json.results[0].trajectories[0])).toEqual([
    { lesson: 'capital', version: 1, shown: true, probability: 1 },
  ]);
});

test("a module's own agent needs no model, never sees the answer, and takes a person's hint", async () => {
  const folder = scratch({
    'agent.mjs': `
      export const tasks = [{ input: 'Pick a colour', expected: 'teal' }];
      export default (task, { advice }) => (advice.includes('Try blue') ? 'blue' : Object.keys(task).join());`,
  });
  const args = ['run', 'agent.mjs', '--method', 'last-attempt', '--evaluator', 'person', '--json'];
  const { json, stderr } = await unrepeat(folder, args, { input: 'Try blue\n\n' });
  expect(json.results[0]).toMatchObject({ passed: true, checks: [false, true], judge: 'person' });
  expect(stderr).toMatch(/assistant: id,input\n[\s\S]*assistant: blue/);
});

test('a flag beats a variable, which beats the config file, and that file gets no key unless it is trusted', async () => {
  const model = await servedModel(() => 'Canberra');
  const config = {
    model: 'compatible:file',
    'base-url': model.url,
    reflectorModel: 'compatible:file',
    seed: 7,
  };
  const folder = scratch({
    'tasks.csv': capitals,
    'unrepeat.config.json': `\ufeff${JSON.stringify(config)}`,
  });
  const env = { UNREPEAT_MODEL: 'compatible:variable', UNREPEAT_SEED: '8', UNREPEAT_API_KEY: 'mine' };

  expect((await unrepeat(folder, ['run', 'tasks.csv'], { env })).status).toBe(2);
  expect(model.requests).toEqual([]);

  const args = ['run', 'tasks.csv', '--seed', '9', '--config', 'unrepeat.config.json', '--json'];
  const { json } = await unrepeat(folder, args, { env });
  expect(json.settings).toMatchObject({
    actorModel: 'compatible:variable',
    reflectorModel: 'compatible:file',
    seed: 9,
  });
  expect(model.envelopes[0]?.headers.authorization).toBe('Bearer mine');
});

test.each([
  [['run', 'house-rules'], 2, /needs a model.*--model local/],
  [['run', 'no-such-thing'], 2, /no file or benchmark.*house-rules/],
  [['run', 'house-rules', '--trials', '0'], 2, /whole number of 1 or more/],
  [
    ['run', 'house-rules', '--model', 'compatible:x', '--base-url', 'http://127.0.0.1:1', '--max-cost', '1'],
    2,
    /--price/,
  ],
  [['run', 'twice.jsonl'], 1, /line 2, has the id "1"/],
])('%j names the cause and the fix', async (args, status, message) => {
  const folder = scratch({ 'twice.jsonl': '{"id":1,"input":"a"}\n{"id":"1","input":"b"}' });
  const result = await unrepeat(folder, [...args, '--json']);
  expect(result.status).toBe(status);
  expect(result.stderr).toMatch(message);
  expect(result.json.error).toMatch(message);
});
