import { describe, expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { compare } from '../../../../src/lab/compare/index.js';
import { run } from '../../../../src/lab/run/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratch, scratchStore } from '../../../support/scratch.js';

const row = {
  name: 'double',
  prompt: '// Twice the number.\nfunction double(n){\n',
  tests: "const assert = require('node:assert');\nassert.deepEqual(double(4321), 8642);",
};
const code = (body: string) => `\`\`\`javascript\nfunction double(n) { ${body} }\n\`\`\``;
const [right, wrong] = [code('return 2 * n;'), code('return n * n;')];
const test = (n: number, twice = 2 * n) => `assert.deepEqual(double(${n}), ${twice});`;
const asked = (model: ReturnType<typeof scriptedModel>) =>
  model.requests.map(({ messages }) => messages.at(-1)?.text);

function setUp(codes: string[], tests: Parameters<typeof scriptedModel>[0], reflections: string[] = []) {
  return {
    tasks: 'humaneval-js',
    data: scratch({ 'humaneval-js.jsonl': JSON.stringify(row) }),
    trials: 3,
    actorModel: scriptedModel(codes),
    evaluatorModel: scriptedModel(tests),
    reflectorModel: scriptedModel(reflections),
  };
}

async function attempt(method: string, ...script: Parameters<typeof setUp>) {
  const settings = setUp(...script);
  const { results } = await run(await scratchStore(), { ...settings, method, recall: 'none' }, toScope());
  return { ...settings, result: results[0] };
}

describe('reflexion on a program', () => {
  it('repairs from the last code, its results and one reflection, and never sees the hidden tests', async () => {
    const { result, actorModel, evaluatorModel, reflectorModel } = await attempt(
      'reflexion',
      [wrong, code('return 4;'), right],
      [`${test(2)}\n${test(3)}`],
      ['I squared it.', 'I gave a constant.'],
    );
    expect(result).toMatchObject({ passed: true, checks: [false, false, true] });
    const [first, second, third] = asked(actorModel);
    expect(first).not.toContain('assert');
    expect(second).toContain(`Tests passed:\n${test(2)}\nTests failed:\n${test(3)}\n  AssertionError: got 9`);
    expect(second).toMatch(/n \* n.*I squared it/s);
    expect(third).toMatch(/return 4.*I gave a constant/s);
    expect(third).not.toMatch(/squared|n \* n/);
    expect(asked(evaluatorModel)).toEqual([expect.not.stringContaining('n * n')]);
    expect(JSON.stringify([actorModel, evaluatorModel, reflectorModel])).not.toContain('4321');
  });

  it('keeps six tests at most, and only valid ones', async () => {
    const suite = ['assert.equal(double(1) 2);', ...[3, 4, 5, 6, 7, 8, 9, 10].map((n) => test(n))].join('\n');
    const { actorModel } = await attempt('tests-only', [wrong, right], [suite]);
    expect(asked(actorModel)[1]?.match(/^assert.*/gm)).toEqual(
      Array(6).fill(expect.stringContaining('deepEqual')),
    );
  });

  it('drops a test whose assertion is not there', async () => {
    const { result } = await attempt('reflexion', [right], [`assert.isTrue(double(1) > 0);\n${test(2)}`]);
    expect(result).toMatchObject({ checks: [true] });
  });

  it('does not know when there is no whole test', async () => {
    const { result } = await attempt(
      'reflexion',
      [wrong],
      [{ text: 'assert(double(60) == 12)', finish: 'length' }],
    );
    expect(result).toMatchObject({ passed: false, checks: [null] });
  });

  it('keeps the code when the reflection blames the tests', async () => {
    const { result } = await attempt(
      'reflexion',
      [right],
      [test(3, 7)],
      ['The tests are wrong: twice 3 is 6.'],
    );
    expect(result).toMatchObject({ passed: true, checks: [false] });
  });

  it('submits bad code that passes weak tests', async () => {
    expect((await attempt('reflexion', [wrong], [test(2)])).result).toMatchObject({
      passed: false,
      checks: [true],
    });
  });

  it.each([
    ['for (;;) console.log("x".repeat(9999));', 'printed too much'],
    ['const held = []; for (;;) held.push(new ArrayBuffer(1e8));', 'ran out of memory'],
  ])('fails %s', async (body, reason) => {
    const { result, actorModel } = await attempt('tests-only', [code(body), right], [test(3)]);
    expect(result?.checks).toEqual([false, true]);
    expect(asked(actorModel)[1]).toContain(reason);
  });
});

it('reflects without tests in every trial, and submits the latest code', async () => {
  const { result, evaluatorModel } = await attempt(
    'reflection-only',
    [right, right, wrong],
    [],
    ['It is fine.', 'Square it.'],
  );
  expect(result).toMatchObject({ passed: false, checks: [null, null, null] });
  expect(evaluatorModel.requests).toEqual([]);
});

it('writes one suite for all methods, and charges each for it once', async () => {
  const settings = setUp([wrong, right, right], [test(3)], ['I squared it.']);
  const report = await compare(
    await scratchStore(),
    { ...settings, methods: ['retry', 'reflexion'], repeats: 1 },
    toScope(),
  );
  expect(settings.evaluatorModel.requests).toHaveLength(1);
  expect(report.results).toMatchObject(
    Array(2).fill({ checks: [false, true], usage: { evaluator: { calls: 1 } } }),
  );
});
