import { join } from 'node:path';
import { expect, it } from 'vitest';
import { toScope } from '../../../src/core/scope.js';
import { score } from '../../../src/lab/score/index.js';
import { unrepeat } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';

const lines = (...records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n');
const key = lines({ question: '1 + 1?', answer: '#### 2' }, { question: '2 + 2?', answer: '#### 4' });

function scored(benchmark: string, runs: string, by?: string) {
  const data = scratch({ 'test.jsonl': key, 'runs.jsonl': runs });
  return score({ benchmark, files: [join(data, 'runs.jsonl')], data, by }, toScope());
}

it('prints results in the order of the input, whatever verdict the files claim', async () => {
  const folder = scratch({
    'test.jsonl': key,
    'a.jsonl': lines(
      { task_id: 'gsm8k/1', completion: 'So #### 4' },
      { id: 'gsm8k/0', output: null, passed: true },
    ),
    'b.json': JSON.stringify([{ Question: '1 + 1?', Answer: 2 }]),
  });
  const { json, status } = await unrepeat(folder, [
    'score',
    'gsm8k',
    'a.jsonl',
    'b.json',
    '--data',
    '.',
    '--json',
  ]);
  expect(status).toBe(0);
  expect(json).toMatchObject({
    total: 3,
    passed: 2,
    results: [
      { task: 'gsm8k/1', passed: true },
      { task: 'gsm8k/0', passed: false },
      { task: 'gsm8k/0', passed: true },
    ],
  });
});

it("grades the model's answer, not the key beside it, and warns when it may be the key", async () => {
  const rows = [{ pred: '3' }, { response: '3', solution: '2' }, { unheard_of: '3' }];
  const data = scratch({
    'test.jsonl': key,
    'runs.jsonl': lines(
      ...rows.map((row) => ({ task_id: null, question: '1 + 1?', answer: '#### 2', ...row })),
    ),
  });
  const events: unknown[] = [];
  const scope = toScope({ emit: (event) => event.type === 'warning' && events.push(event.message) });
  const { results } = await score({ benchmark: 'gsm8k', files: [join(data, 'runs.jsonl')], data }, scope);
  expect(results.map(({ passed }) => passed)).toEqual([false, false, true]);
  expect(events).toEqual([expect.stringContaining('grading the field "answer"')]);
});

it('reads the marked number before an answer line', async () => {
  const runs = lines({ id: 'gsm8k/0', output: 'A: 1 apple\nB: 1 apple\n#### 2' });
  expect(await scored('gsm8k', runs)).toMatchObject({ passed: 1 });
});

it("reads HotpotQA's own file of predictions", async () => {
  const question = (_id: string) => ({
    _id,
    question: _id,
    answer: 'Lima',
    context: [],
    supporting_facts: [],
  });
  const data = scratch({
    'hotpot_dev_distractor_v1.json': JSON.stringify([question('a'), question('b')]),
    'runs.json': JSON.stringify({ answer: { b: 'lima.', a: 'Quito' }, sp: { a: [['Peru', 0]] } }),
  });
  const { results } = await score(
    { benchmark: 'hotpotqa', files: [join(data, 'runs.json')], data },
    toScope(),
  );
  expect(results).toMatchObject([
    { task: 'b', passed: true },
    { task: 'a', passed: false },
  ]);
});

it("picks one model's answers", async () => {
  const runs = lines({
    question: '?',
    ground_truth: 'A: 1,000',
    small: { solution: 'A: 9' },
    large: { solution: 'So\nA: 1000' },
  });
  expect(await scored('gsm8k', runs)).toMatchObject({ total: 2, passed: 1 });
  expect(await scored('gsm8k', runs, 'large')).toMatchObject({ total: 1, passed: 1 });
  await expect(scored('gsm8k', runs, 'huge')).rejects.toThrow('Choose from: small, large.');
});

it('grades a whole row by its own tests, with no data', async () => {
  const row = { name: 'one', prompt: 'function one(){\n', tests: "require('assert').equal(one(), 1);" };
  const { results } = await scored(
    'humaneval-js',
    lines({ ...row, solution: 'return 1;' }, { ...row, solution: '', is_solved: true }),
  );
  expect(results.map(({ passed }) => passed)).toEqual([true, false]);
});

it.each([
  ['gsm9k', '{}', /no benchmark "gsm9k"/],
  ['gsm8k', '', /holds no answers/],
  ['gsm8k', '{"id":"gsm8k/0"}', /runs.jsonl:1 is not an answer/],
  ['gsm8k', '{"id":7,"output":"2"}', /not a task of gsm8k. Its ids look like gsm8k\/0/],
  ['gsm8k', '{"id":"gsm8k/0","output":"2"}\n{"id":', /Line 2/],
])('refuses %s with %j', (benchmark, runs, message) =>
  expect(scored(benchmark, runs)).rejects.toThrow(message),
);
