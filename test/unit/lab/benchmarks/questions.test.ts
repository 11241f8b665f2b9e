import { expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { officialMatch } from '../../../../src/lab/benchmarks/hotpotqa/scorer.js';
import { run } from '../../../../src/lab/run/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const question = {
  _id: 'q1',
  question: 'Which river passes the home of the Tin Museum?',
  answer: 'the Olm',
  context: [
    ['Zinc Museum', ['It is in Harby.']],
    ['Tin Museum', ['It is in Velden.']],
    ['Velden (town)', ['Velden is small.', ' The Olm passes it.']],
  ],
  supporting_facts: [
    ['Tin Museum', 0],
    ['Velden (town)', 1],
  ],
};

async function attempt(tasks: string, replies: string[]) {
  const data = scratch({
    'hotpot_dev_distractor_v1.json': JSON.stringify([question]),
    'test.jsonl': JSON.stringify({ question: 'What is 600 + 600?', answer: 'Add.\n#### 1,200' }),
  });
  const model = scriptedModel(replies);
  const { passed } = await run(
    await scratchStore(),
    { tasks, data, model, method: 'single', trials: 1, recall: 'none' },
    toScope(),
  );
  return { passed, asked: model.requests.map(({ messages }) => messages.at(-1)?.text) };
}

it('searches the given passages', async () => {
  const actions = [
    'lookup[Olm]',
    'search[tin museum]',
    'search[Paris]',
    'search[Velden]',
    'lookup[passes]',
    'finish[Olm.]',
  ];
  const { passed, asked } = await attempt(
    'hotpotqa',
    actions.map((action) => `Action: ${action}`),
  );
  expect(passed).toBe(1);
  expect(asked.slice(1)).toEqual([
    'Observation: Error: No page is open. Search first.',
    'Observation: Tin Museum: It is in Velden.',
    'Observation: Nothing found. The pages are: Zinc Museum; Tin Museum; Velden (town).',
    'Observation: Velden (town): Velden is small. The Olm passes it.',
    'Observation: The Olm passes it.',
  ]);
});

it('shows only the gold passages', async () => {
  const { passed, asked } = await attempt('hotpotqa-gold', ['It is in Velden.\nAnswer: Olm']);
  expect(passed).toBe(1);
  expect(asked[0]).toMatch(/^Tin Museum: .*\nVelden .*\n\nQuestion: Which river/);
});

it.each([
  ['The  Beatles!', 'beatles', true, 1],
  ['New-York', 'New York', false, 0],
  ['O’Neil', "O'Neil", false, 0],
  ['éa', 'é', false, 0],
  ['York city', 'New York', false, 0.5],
  ['yes it is', 'yes', false, 0],
])('scores %j against %j as HotpotQA does', async (output, answer, passed, score) => {
  expect(await officialMatch(answer)({ task: { input: '' }, steps: [], output }, toScope())).toMatchObject({
    passed,
    score,
  });
});

it.each([
  ['600 + 600 = 1200\nAnswer: $1,200.', 1],
  ['So there are 1200 in all.', 1],
  ['Answer: -$1,200', 0],
  ['Answer: 1200.0', 0],
])('scores %j as GSM8K does', async (reply, passed) => {
  expect((await attempt('gsm8k', [reply])).passed).toBe(passed);
});
