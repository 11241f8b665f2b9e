import { expect, test } from 'vitest';
import { BudgetExceeded } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { checkModel } from '../../../../src/platform/jobs/job-models.js';
import { capped } from '../../../../src/platform/models/capped.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { namedModel } from '../../../../src/platform/models/named.js';
import { costOf, costOfCall, priceOf } from '../../../../src/platform/models/price.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { scratchStore } from '../../../support/scratch.js';

const given = { input: 8, output: 10 };

test('a known model has a price, which a given one overrides', () => {
  expect(priceOf('openai:gpt-5-mini')).toMatchObject({ input: 0.25, output: 2 });
  expect(priceOf('openai:text-embedding-3-small')).toMatchObject({ input: 0.02, output: 0 });
  expect(priceOf('openai:gpt-5-mini', { '*': given })).toEqual(given);
  expect(priceOf('openai:gpt-5-mini', { 'openai:gpt-5-mini': given })).toEqual(given);
  expect(priceOf('ollama:gpt-oss:20b', { '*': given })).toEqual({ input: 0, output: 0 });
});

test.each(['openai:made-up', 'compatible:gpt-5-mini', 'openai:whisper-1', 'batch', 'gpt-5-mini', ''])(
  'no price is guessed for "%s"',
  (model) => {
    expect(priceOf(model)).toBeUndefined();
  },
);

test('a cost cap needs a price only for a model that is not known', () => {
  const settings = { maxCost: 1, apiKey: 'unused' };
  expect(() => checkModel('openai:gpt-5-mini', settings)).not.toThrow();
  expect(() => checkModel('openai:made-up', settings)).toThrow('--price');
  expect(() => checkModel('batch:out', settings)).toThrow('--batch-model');
});

test("a batch costs half of its model's price, unless it is given its own", () => {
  const batch = 'batch:openai:gpt-5-mini';
  expect(priceOf(batch)).toMatchObject({ input: 0.125, output: 1 });
  expect(priceOf(batch, { 'openai:gpt-5-mini': given })).toMatchObject({ input: 4, output: 5 });
  expect(priceOf(batch, { '*': given })).toEqual(given);
});

test('a long prompt costs more, but a sum of short ones does not', () => {
  const price = priceOf('google:gemini-2.5-pro');
  const usage = { inputTokens: 400_000, outputTokens: 100_000 };
  expect(costOfCall(usage, price)).toBeCloseTo(1 + 1.5);
  expect(costOf(usage, price)).toBeCloseTo(0.5 + 1);
  expect(costOfCall({ inputTokens: 200_000, outputTokens: 0 }, price)).toBeCloseTo(0.25);
});

test('reading the cache costs less and writing it more', () => {
  const usage = { inputTokens: 1e6, outputTokens: 0, cachedTokens: 500_000, cacheWriteTokens: 400_000 };
  expect(costOf(usage, priceOf('anthropic:claude-haiku-4-5'))).toBeCloseTo(0.1 + 0.05 + 0.5);
  expect(costOf(usage, priceOf('anthropic:m', { '*': given }))).toBeCloseTo(0.8 + 4 + 4);
});

test('a cap leaves room for writing the cache', async () => {
  const { ledger, close } = await (await scratchStore()).jobs.open('run', {}, {});
  const request = { messages: [{ role: 'user', text: 'Hello' }], maxTokens: 1 } as const;
  const price = { input: 1e6, output: 0, cacheWrite: 1.25e6 };
  const under = (times: number) =>
    capped(ledger, { maxCost: times * requestTokens(request) })(
      scriptedModel(['Hi.']),
      'actor',
      price,
    ).generate(request, toScope());
  await expect(under(1.2)).rejects.toThrow(BudgetExceeded);
  expect((await under(1.3)).text).toBe('Hi.');
  await close('finished');
});

test.each([
  ['anthropic:claude-haiku-4-5', {}, 200_000],
  ['openai:gpt-4', {}, 8192],
  ['openai:gpt-5-mini', {}, 272_000],
  ['openai:gpt-5-mini', { contextSize: 9000 }, 9000],
  ['openai:made-up', {}, 128_000],
  ['ollama:gpt-oss-20b', {}, 4096],
  ['batch:out', { batchModel: 'anthropic:claude-haiku-4-5' }, 200_000],
])('%s with %o has a context of %d', (spec, options, size) => {
  expect(namedModel(spec, { apiKey: 'unused', ...options }).contextSize).toBe(size);
});
