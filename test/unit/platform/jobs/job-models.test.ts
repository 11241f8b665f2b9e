import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { toScope } from '../../../../src/core/scope.js';
import { BudgetExceeded, type Model, Outage, scriptedModel } from '../../../../src/index.js';
import { inProcess } from '../../../../src/platform/jobs/in-process.js';
import { jobModels } from '../../../../src/platform/jobs/job-models.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { scratchStore } from '../../../support/scratch.js';

const request = { messages: [{ role: 'user', text: 'Hello' }], maxTokens: 100 } as const;
const at = (...path: string[]) => toScope({ path });
const openJob = async () => (await scratchStore()).jobs.open('test', {});

test('only the same request, model and place is replayed, and methods share seeds', async () => {
  const job = await openJob();
  const [model, other] = [
    scriptedModel(() => 'Hi', { name: 'one' }),
    scriptedModel(() => 'Hi', { name: 'two' }),
  ];
  const models = jobModels(job, { model, reflectorModel: other });
  const replies = [
    await models('actor').generate(request, at('method:a', 'trial:1')),
    await models('actor').generate(request, at('method:a', 'trial:2')),
    await models('actor').generate(request, at('method:b', 'trial:1')),
    await models('actor').generate({ ...request, temperature: 1 }, at('method:a', 'trial:1')),
    await models('reflector').generate(request, at('method:a', 'trial:1')),
    await models('actor').generate(request, at('method:a', 'trial:1')),
  ];
  expect(replies.map(({ replayed }) => Boolean(replayed))).toEqual([false, false, false, false, false, true]);
  const [first, second, paired] = model.requests.map(({ seed }) => seed);
  expect([first === second, first === paired]).toEqual([false, true]);
  expect((await job.ledger.spent()).map(({ role, calls }) => [role, calls])).toEqual([
    ['actor', 4],
    ['reflector', 1],
  ]);
});

test('a cost cap is refused for a model with no price', async () => {
  const job = await openJob();
  expect(() => jobModels(job, { model: scriptedModel([]), maxCost: 1 })('actor')).toThrow('Add --price');
});

test('calls made at once by a model that thinks all it may never pass the cap', async () => {
  const job = await openJob();
  const model: Model = {
    name: 'thinker',
    contextSize: 100_000,
    async generate({ maxTokens, maxThinkingTokens = 16_384 }) {
      await sleep(2);
      return {
        text: '',
        calls: [],
        finish: 'stop',
        usage: { inputTokens: 1, outputTokens: maxTokens + maxThinkingTokens },
      };
    },
  };
  const actor = jobModels(job, { model, maxTokens: 40_000 })('actor');
  const results = await Promise.allSettled(
    Array.from({ length: 30 }, (_, n) => actor.generate(request, at(`${n}`))),
  );
  const [spent] = await job.ledger.spent();
  expect(spent!.inputTokens + spent!.outputTokens).toBeLessThanOrEqual(40_000);
  expect(spent!.outputTokens).toBeGreaterThan(39_800);
  expect(results).toContainEqual({ status: 'rejected', reason: expect.any(BudgetExceeded) });
});

test('a reply with no usage is charged at its most, and an outage not at all', async () => {
  const job = await openJob();
  const model: Model = {
    name: 'quiet',
    contextSize: 1000,
    generate: async (_request, { path }) =>
      path[0] === 'down'
        ? Promise.reject(new Outage('overloaded', 'Down'))
        : { text: '', calls: [], finish: 'stop' },
  };
  const actor = jobModels(job, { model })('actor');
  await actor.generate(request, at('up'));
  await expect(actor.generate(request, at('down'))).rejects.toThrow('Down');
  expect(await job.ledger.spent()).toEqual([
    { role: 'actor', calls: 1, inputTokens: requestTokens(request), outputTokens: 100, cost: null },
  ]);
});

test('the executor gives results in the order asked, and starts nothing after a throw', async () => {
  const started: number[] = [];
  const wait = async (ms: number) => {
    started.push(ms);
    if (ms < 0) throw new Error('Broken');
    return sleep(ms, ms);
  };
  expect(await inProcess({ wait }, 3).map('wait', [30, 1, 10, 2])).toEqual([30, 1, 10, 2]);
  await expect(inProcess({ wait }, 1).map('wait', [-1, 5])).rejects.toThrow('Broken');
  expect(started).not.toContain(5);
});
