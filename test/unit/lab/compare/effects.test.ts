import { expect, test } from 'vitest';
import { actorModel, isAdvised, lab, questions } from './support.js';

/** `calls` says which requests the agent answers with a refund. */
async function desk(calls: (request) => boolean, exports = {}) {
  const paid: number[] = [];
  function environment() {
    const state = { refunds: 0 };
    const run = () => paid.push(++state.refunds);
    return {
      state: () => state,
      tools: [{ name: 'refund', description: '', parameters: {}, effect: 'external', run }],
    };
  }
  const { run } = await lab({ tasks: questions(1), environment, ...exports });
  const model = actorModel((request) =>
    request.messages.at(-1).role !== 'tool' && calls(request)
      ? { calls: [{ name: 'refund', arguments: {} }] }
      : 'wrong',
  );
  return { paid, run: (options) => run({ model, trials: 2, ...options }) };
}

test.each([
  ['repeat', () => true, { methods: ['single', 'retry'], repeats: 2, concurrency: 1 }],
  ['method', isAdvised, { methods: ['reflexion', 'last-attempt-and-reflexion'] }],
])('a second %s does not refund again unless it is allowed to', async (_name, calls, options) => {
  const { paid, run } = await desk(calls);
  await expect(run(options)).rejects.toThrow(/refund has side effects.*--repeat-effects/);
  expect(paid).toHaveLength(1);
  await run({ ...options, repeatEffects: true });
  expect(paid.length).toBeGreaterThan(1);
});

test('a shared first attempt leaves every method the state that its external call set', async () => {
  const { run } = await desk(() => true, { evaluator: (_, { state }) => state.refunds === 1 });
  const { methods } = await run({ methods: ['single', 'retry'] });
  expect(methods.map(({ final }) => final.passed)).toEqual([1, 1]);
});

test('a retry in a scene that lacks an earlier effect is left out of the scores', async () => {
  const { run } = await desk(() => true);
  expect(await run({ methods: ['single', 'retry'] })).toMatchObject({ counted: 0, errors: 1 });
});
