import { describe, expect, test } from 'vitest';
import { runView } from '../../../../src/cli/views/run.js';
import { Outage } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { run as runOne } from '../../../../src/lab/run/index.js';
import { actorModel, isAdvised, isReflection, lab, numberOf, questions } from './support.js';

const retried = (request) => request.temperature === 0.7;
const firsts = (model) =>
  model.requests.filter((one) => !isReflection(one) && !isAdvised(one) && !retried(one));

/** 1 and 2 pass at once, 3 only on a plain retry, and the rest only after a reflection. */
const script = (request) =>
  numberOf(request) <= 2 || (numberOf(request) === 3 ? retried(request) : isAdvised(request))
    ? 'right'
    : 'wrong';

test('scores, tasks fixed and broken, and the test', async () => {
  const { run } = await lab({ tasks: questions(12) });
  const report = await run({ model: actorModel(script), prices: { '*': { input: 1, output: 2 } } });
  const [retry, reflexion] = report.methods;

  expect(retry.byTrial.map(({ passed }) => passed)).toEqual([2, 3]);
  expect(reflexion).toMatchObject({
    firstAttempt: { passed: 2 },
    transfer: null,
    final: { passed: 11 },
    oracle: true,
  });
  expect(report.comparisons).toMatchObject([
    { method: 'reflexion', score: 'final', broken: ['q3'], difference: 8 / 12, conclusion: 'better' },
  ]);
  expect(report.comparisons[0].fixed).toHaveLength(9);
  expect(report.comparisons[0].p).toBeCloseTo(22 / 1024, 12);
  expect(reflexion.usage.reflector).toMatchObject({
    calls: 10,
    inputTokens: 400,
    cost: expect.closeTo(0.0006, 9),
  });
  // Retry spends 100 on each of 10 second trials. That buys two thirds of reflexion's, at 150.
  expect(report.equalTokens[0].result).toMatchObject({
    tokens: expect.closeTo(2200 / 12),
    rate: expect.closeTo((2 + 9 * (2 / 3)) / 12),
    baselineRate: 3 / 12,
  });
});

test('a clean sweep of few tasks is not enough evidence, however often it is repeated', async () => {
  const { run } = await lab({ tasks: questions(4) });
  const model = actorModel((request) => (isAdvised(request) ? 'right' : 'wrong'));
  const [once, often] = [await run({ model }), await run({ model, repeats: 3 })];

  expect(often.comparisons).toEqual(once.comparisons);
  expect(often.comparisons[0]).toMatchObject({ difference: 1, p: 0.125, conclusion: 'not enough evidence' });
  expect(often.methods[1].final).toEqual(once.methods[1].final);
  expect(often.methods[1].identicalRepeats).toEqual({ firstAttempt: 4, throughout: 4 });
});

test('repeats differ in seed, and methods do not', async () => {
  const { run } = await lab({ tasks: questions(2) });
  const model = actorModel(({ seed }) => `guess ${seed}`);
  const report = await run({ model, repeats: 3 });
  const seeds = (keep) =>
    model.requests
      .filter(keep)
      .map(({ seed }) => seed)
      .sort();

  expect(new Set(firsts(model).map(({ seed }) => seed)).size).toBe(6);
  expect(seeds(retried)).toEqual(seeds(isAdvised));
  expect(report.methods[0].identicalRepeats).toEqual({ firstAttempt: 0, throughout: 0 });
});

describe('the first attempt', () => {
  test('is paid for once under concurrency, and counts for each method', async () => {
    const { run } = await lab({ tasks: questions(6) });
    const model = actorModel(script);
    const report = await run({ model, methods: ['single', 'retry', 'reflexion'], concurrency: 8 });

    expect(firsts(model)).toHaveLength(6);
    expect(report.methods.map(({ byTrial }) => byTrial[0].tokens)).toEqual([100, 100, 100]);
    expect(report.methods.map(({ usage }) => usage.actor.calls)).toEqual([6, 10, 10]);
    expect(report.spent.actor.calls).toBe(14);
    expect(report.modelCalls).toBe(model.requests.length);
  });

  test('is paid for once across a stop, and the stopped job reports what it has', async () => {
    const { run } = await lab({ tasks: questions(6) });
    const stop = new AbortController();
    const model = actorModel((request) => {
      if (numberOf(request) === 4) stop.abort();
      return script(request);
    });
    const stopped = await run({ model, concurrency: 1 }, { signal: stop.signal });
    expect(stopped).toMatchObject({ stopped: 'Interrupted.', counted: 3, errors: 6 });

    const resumed = await run({ model });
    expect(resumed).toMatchObject({ job: stopped.job, counted: 6, errors: 0 });
    expect(firsts(model)).toHaveLength(6);
    expect(resumed.methods.map(({ usage }) => usage.actor.calls)).toEqual([10, 10]);
  });

  test("of the user's own agent runs once, is judged once, and counts what it reports", async () => {
    const seen = { attempts: 0, checks: 0 };
    const { run } = await lab({
      tasks: questions(3),
      sideEffects: true,
      agent: () => ({ output: `try ${++seen.attempts}`, usage: { inputTokens: 7, outputTokens: 3 } }),
      evaluator: () => ++seen.checks < 0,
    });
    const report = await run({ methods: ['single', 'retry', 'last-attempt'], repeatEffects: true });

    expect(seen).toEqual({ attempts: 9, checks: 9 });
    await run({ methods: ['single', 'retry', 'last-attempt'] });
    expect(seen.attempts).toBe(9 + 3);
    expect(report.methods.map(({ tokensPerTask }) => tokensPerTask)).toEqual([10, 20, 20]);
  });

  test('has its external effects once', async () => {
    let refunds = 0;
    const refund = {
      name: 'refund',
      description: '',
      parameters: {},
      effect: 'external',
      run: () => `no. ${++refunds}`,
    };
    const { run } = await lab({ tasks: questions(2), environment: () => ({ tools: [refund] }) });
    const model = actorModel(({ messages }) =>
      messages.length === 1 ? { calls: [{ name: 'refund', arguments: {} }] } : 'right',
    );
    const report = await run({ model, methods: ['retry', 'reflexion', 'warming'] });

    expect(refunds).toBe(2);
    expect(report.methods.map(({ final }) => final.passed)).toEqual([2, 2, 2]);
  });

  test('is the same for every method, even where the journal redacts it', async () => {
    const answer = 'password = hunter2hunter2';
    const { run } = await lab({ tasks: [{ input: 'Question 1', expected: answer }] });
    const report = await run({ model: actorModel(() => answer), trials: 1 });
    expect(report.methods.map(({ final }) => final.passed)).toEqual([1, 1]);
  });
});

test('an outage is no failure: its task leaves every score until the job resumes', async () => {
  const { run } = await lab({ tasks: questions(5) });
  let down = true;
  const model = actorModel((request) =>
    down && numberOf(request) === 4 && isAdvised(request)
      ? new Outage('overloaded', 'Busy.')
      : script(request),
  );
  const report = await run({ model });
  expect(report.methods).toMatchObject([
    { errors: 0, final: { tasks: 4, passed: 3 } },
    { errors: 1, final: { tasks: 4, passed: 3 } },
  ]);

  down = false;
  expect(await run({ model })).toMatchObject({ counted: 5, modelCalls: 1 });
});

test('a finished experiment is never replayed as new evidence', async () => {
  const { run } = await lab({ tasks: questions(1) });
  const model = actorModel(script);
  expect([(await run({ model })).modelCalls, (await run({ model })).modelCalls]).toEqual([1, 1]);
});

test('hidden tests run after the method, steer nothing, and show a right answer turned wrong', async () => {
  const log = [];
  const problems = async () =>
    questions(2).map(({ id, input }) => ({
      task: { id, input },
      check: async ({ output }) => {
        log.push(`check ${output}`);
        return { passed: output === 'wrong', judge: 'tool' };
      },
      grade: async ({ output }) => {
        log.push(`grade ${output}`);
        return { passed: output === 'right', judge: 'oracle', feedback: 'HIDDEN' };
      },
    }));
  const { run, store, tasks } = await lab({ benchmark: { name: 'toy', splits: ['test'], problems } });
  const model = actorModel((request) => (isAdvised(request) ? 'wrong' : 'right'));
  const report = await run({ model, actor: 'direct', methods: ['reflexion', 'single'], limit: 1 });

  expect(log).toEqual(['check right', 'check wrong', 'grade wrong', 'grade right', 'check right']);
  expect(JSON.stringify(model.requests)).not.toContain('HIDDEN');
  expect(report.methods[0].byTrial.map(({ passed }) => passed)).toEqual([1, 0]);
  expect(report.methods).toMatchObject([
    { oracle: false, agreement: { fp: { count: 1, rate: 1 }, fn: { count: 0, rate: null } } },
    { agreement: { fn: { count: 1, rate: 1 } } },
  ]);

  const settings = { tasks, model, actor: 'direct', method: 'reflexion', trials: 2, recall: 'none' } as const;
  expect(runView(await runOne(store, settings, toScope()))).toMatch(/FP +passed, wrong +1\.00 \(2\)/);
});

test.each([
  [['retry', 'Retry'], /named twice/],
  [[], /Name the methods/],
  [['retry', 'magic'], /no method "magic"/],
])('refuses the methods %j', async (methods, message) => {
  const { run } = await lab({ tasks: questions(1) });
  await expect(run({ methods })).rejects.toThrow(message);
});

test('a missing model is named before any attempt', async () => {
  let attempts = 0;
  const { run } = await lab({ tasks: questions(1), agent: () => `${++attempts}` });
  await expect(run({})).rejects.toThrow(/reflector needs a model/);
  expect(attempts).toBe(0);
});
