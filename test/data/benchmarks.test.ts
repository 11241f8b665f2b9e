import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import { recordsIn } from '../../src/lab/benchmarks/data-file.js';
import { benchmarks } from '../../src/lab/benchmarks/index.js';
import { score } from '../../src/lab/score/index.js';
import { scriptedModel } from '../../src/platform/models/scripted.js';
import { collect } from '../support/scratch.js';

const data = resolve('../shared/data');
const scope = toScope();

async function problems(name: string, split = 'test', folder = data) {
  const benchmark = await benchmarks.get(name)?.();
  return (await benchmark?.problems(split, { data: folder, scope, models: () => scriptedModel([]) })) ?? [];
}

describe('score', () => {
  it.each([
    ['humaneval', 'reflexion_humaneval_py_pass_at_1', 150, 164],
    ['humaneval', 'simple_test_run_gpt-4', 134, 164],
    ['humaneval-rs', 'reflexion_humaneval_rs_hard50', 34, 50],
    ['humaneval-rs', 'simple_humaneval_rs_hard50', 30, 50],
  ])('agrees on every task of %s in %s', async (benchmark, run, passed, total) => {
    const file = `${data}/reflexion/programming/${run}.jsonl.gz`;
    const report = await score({ benchmark, files: [file] }, scope);
    const recorded = await collect(recordsIn(file));
    expect(report.results.filter((result, at) => result.passed !== recorded[at]?.record.is_solved)).toEqual(
      [],
    );
    expect(report).toMatchObject({ passed, total });
  });

  it('agrees on the recorded GSM8K solutions', async () => {
    const { results } = await score(
      { benchmark: 'gsm8k', files: [`${data}/gsm8k/example_model_solutions.jsonl.gz`] },
      scope,
    );
    const authors = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
    expect(authors.map((name) => results.filter(({ by, passed }) => by === name && passed).length)).toEqual([
      286, 515, 458, 742,
    ]);
  });

  it.each([
    ['hotpotqa', 'hotpotqa/distractor-sample-100.jsonl.gz', 100],
    ['gsm8k', 'gsm8k/test.jsonl.gz', 1319],
  ])('passes the key of %s', async (benchmark, file, total) => {
    expect(await score({ benchmark, files: [`${data}/${file}`], data }, scope)).toMatchObject({
      total,
      passed: total,
    });
  });
});

it.each([
  ['humaneval', 'test', 'humaneval', 164],
  ['humaneval-js', 'test', 'multipl-e', 161],
  ['humaneval-ts', 'test', 'multipl-e', 159],
  ['humaneval-rs', 'test', 'reflexion', 156],
  ['humaneval-rs', 'hardest50', 'reflexion/benchmarks', 50],
  ['mbpp', 'test', 'mbpp', 257],
  ['mbpp', 'train', 'mbpp', 120],
  ['mbpp', 'validation', 'mbpp', 43],
  ['hotpotqa', 'test', 'hotpotqa', 100],
  ['hotpotqa-gold', 'test', 'hotpotqa', 100],
  ['gsm8k', 'test', 'gsm8k', 1319],
])('reads %s, %s from its own folder', async (name, split, folder, count) => {
  const ids = (await problems(name, split, `${data}/${folder}`)).map(({ task }) => task.id);
  expect(new Set(ids).size).toBe(count);
});

it.each(['humaneval', 'mbpp'])(
  'passes the solutions of %s when they come in a chatty reply',
  async (name) => {
    const failed = [];
    for (const { task, grade, reference } of await problems(name)) {
      const output = `Here's one way (of several:\n\n\`\`\`python\n${reference?.output}\n\nassert False\n\`\`\`\nThat's it.`;
      const verdict = await grade?.({ task, steps: [], output }, scope);
      if (!verdict?.passed) failed.push([task.id, verdict?.feedback]);
    }
    expect(failed).toEqual([]);
  },
);

it.each(['humaneval-js', 'humaneval-ts'])('runs the tests of %s up to an assertion', async (name) => {
  const other = [];
  for (const { task, grade } of await problems(name)) {
    const verdict = await grade?.({ task, steps: [], output: '  return "no such answer";' }, scope);
    if (!/^AssertionError/.test(verdict?.feedback ?? '')) other.push([task.id, verdict?.feedback]);
  }
  // The JavaScript file has a raw line break in a string of this task's tests, which Node refuses too.
  const broken = [['HumanEval_51_remove_vowels', expect.stringMatching(/^SyntaxError/)]];
  expect(other).toEqual(name === 'humaneval-js' ? broken : []);
});

it.each([
  ['while True: pass', 'It ran out of time.'],
  ['held = [bytearray(10**8) for _ in range(99)]', 'It ran out of memory.'],
  ['while True: print("x" * 9999)', 'It printed too much.'],
])('grades %s as failed', async (output, feedback) => {
  const [first] = await problems('humaneval');
  expect(await first?.grade?.({ task: first.task, steps: [], output }, scope)).toMatchObject({
    passed: false,
    feedback,
  });
});

it.each([
  [
    'humaneval',
    'assert strlen("ab") == 2\nassert strlen("") == 0\nassert strlen("a" ==',
    'return 0',
    /== 2\n {2}AssertionError: got 0$/,
  ],
  [
    'humaneval-ts',
    'assert.equal(strlen("ab"), 2);\nassert.equal(strlen(""), 0);\nassert(strlen(,));',
    'return 0;',
    /got 0$/,
  ],
  [
    'humaneval-rs',
    'assert_eq!(strlen("ab".into()), 2);\nassert_eq!(strlen("".into()), 0);\nassert_eq!(strlen(1), 1);',
    'fn strlen(string: String) -> isize { 0 }\nfn main() {}',
    /left: `?0/,
  ],
])('checks %s by the valid tests, and says what was returned', async (name, tests, output, feedback) => {
  const benchmark = await benchmarks.get(name)?.();
  const all = await benchmark?.problems('test', { data, scope, models: () => scriptedModel([tests]) });
  const problem = all?.find(({ task }) => task.input.includes(' strlen('));
  expect(await problem?.check({ task: problem.task, steps: [], output }, scope)).toMatchObject({
    passed: false,
    score: 0.5,
    feedback: expect.stringMatching(feedback),
  });
});
