import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { estimateComparison } from '../../../../src/lab/compare/estimate/index.js';
import { compare } from '../../../../src/lab/compare/index.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { servedModel, unrepeat } from '../../../support/cli.js';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { actorModel, lab, questions } from './support.js';

const prices = { '*': { input: 2, output: 10 } };

it('counts the calls that the job then makes, when every attempt passes and when none does', async () => {
  const { tasks } = await lab({ tasks: questions(5) });
  const settings = { tasks, methods: ['retry', 'reflexion'], trials: 3, repeats: 2, prices };
  const unused = scriptedModel([]);
  const { outlooks } = await estimateComparison({ ...settings, model: unused }, toScope());
  const made = async (answer: string) =>
    (await compare(await scratchStore(), { ...settings, model: actorModel(() => answer) }, toScope()))
      .modelCalls;

  // At even odds, a second trial comes half the time and a third a quarter. Each costs three calls.
  expect(outlooks.map(({ calls }) => calls)).toEqual([await made('right'), 33, await made('wrong')]);
  for (const { cost, inputTokens, outputTokens } of outlooks)
    expect(cost).toBeCloseTo((2 * inputTokens + 10 * outputTokens) / 1e6, 4);
  expect(unused.requests).toEqual([]);
});

it('adds the learning phase and a judge, and knows no price that was not given', async () => {
  const { tasks } = await lab({ tasks: questions(6) });
  const settings = {
    tasks,
    methods: ['single', 'lessons'],
    trials: 1,
    train: 2,
    evaluator: 'judge',
    model: 'openai:any',
  };
  const estimate = await estimateComparison(settings, toScope());
  expect(estimate).toMatchObject({ tasks: { train: 2, test: 4 }, sized: false });
  expect(estimate.outlooks[0]).toMatchObject({
    cost: null,
    roles: { actor: { calls: 10 }, evaluator: { calls: 10 } },
  });
});

it("does not run the user's own agent", async () => {
  const { tasks } = await lab({ tasks: questions(1), agent: () => expect.unreachable() });
  await expect(
    estimateComparison({ tasks, methods: ['retry'], trials: 2, model: 'openai:any' }, toScope()),
  ).rejects.toThrow(/--limit/);
});

it('is all that --dry-run does, and comes first in a job with a price', async () => {
  const server = await servedModel(() => 'No.');
  const folder = scratch();
  const args = [
    'compare',
    'house-rules',
    '--limit',
    '1',
    '--methods',
    'single',
    '--price',
    '1,2',
    ...server.flags,
  ];
  expect((await unrepeat(folder, [...args, '--dry-run'])).stdout).toMatch(
    /^Estimate for single on 1 test task\n.*\n +any .*\$0/,
  );
  expect([server.requests, readdirSync(folder)]).toEqual([[], []]);
  expect((await unrepeat(folder, args)).stderr).toMatch(
    /^Text from your runs goes to .*\nEstimate for single/,
  );
  expect(server.requests).toHaveLength(1);
});
