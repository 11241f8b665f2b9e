import { expect, test } from 'vitest';
import { errorReduction, errorsIn } from '../../../../src/lab/measures/error-reduction.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { levelOf, reviewer } from '../../learn/model/reviewer.js';
import { traceOf } from '../../learn/runs.js';
import { actorModel, asked, lab } from './support.js';

async function compared(method: string, settings = {}) {
  const { run } = await lab({});
  let plans = 0;
  const levels = reviewer({
    micro: () => `Plan: number ${++plans}.`,
  });
  const reflector = scriptedModel(async (request) =>
    levelOf(request)
      ? levels.generate(request, { signal: new AbortController().signal })
      : 'I will do better.',
  );
  const actor = actorModel(() => 'Done.');
  const models = { actorModel: actor, reflectorModel: reflector, concurrency: 1 };
  let trained: number | undefined;
  const emit = ({ label }) => {
    if (label === 'test') trained ??= actor.requests.length;
  };
  const report = await run(
    { tasks: 'house-rules', methods: [method], limit: 6, train: 8, ...models, ...settings },
    { emit },
  );
  const tests = actor.requests.slice(trained);
  const isRetry = (request) => request.temperature > 0 || asked(request).includes('failed this task before');
  const [first, retries] = [false, true].map((wanted) =>
    tests.filter((one) => isRetry(one) === wanted).map(asked),
  );
  expect([first.length, retries.length > 3]).toEqual([6, true]);
  return { report, learning: report.methods[0].learning, levels, reflector, actor, first, retries };
}

test('training gathers four trials, each with only the latest plan', async () => {
  const { actor, levels, learning } = await compared('inter-task', { exhaustive: true });
  const plans = actor.requests.slice(0, 4).map((request) => asked(request).match(/number \d+/g));
  expect(plans).toEqual([null, ['number 1'], ['number 2'], ['number 3']]);
  expect(levels.prompts('micro')).toHaveLength(3 * (learning.tasks - learning.passed));
  expect(levels.prompts('micro')[0]).toContain('<reference>');
});

test('training reads no reference when told not to', async () => {
  const { levels } = await compared('inter-task', { reference: 'none' });
  expect(levels.prompts('micro').filter((prompt) => prompt.includes('<reference>'))).toEqual([]);
});

test('inter-task shows every test task the same lessons', async () => {
  const { report, learning, first } = await compared('inter-task');
  expect(new Set(report.results.map(({ lessons }) => lessons.join())).size).toBe(1);
  for (const prompt of first)
    expect(prompt).toContain(learning.lessons.find(({ id }) => id === report.results[0].lessons[0]).text);
});

test('inter-task-detected shows lessons only after a failure', async () => {
  const { learning, first, retries } = await compared('inter-task-detected');
  expect(first.join()).not.toContain('<advice>');
  expect(learning.lessons.some(({ text }) => retries.join().includes(text))).toBe(true);
});

test('samule-prompted gives its reflector lessons and no reference, and the actor its note', async () => {
  const { learning, reflector, first, retries } = await compared('samule-prompted');
  const prompts = reflector.requests
    .filter((request) => !levelOf(request))
    .map(asked)
    .join();
  expect(learning.lessons.some(({ text }) => prompts.includes(text))).toBe(true);
  expect(prompts).not.toContain('<reference>');
  expect(first.join()).not.toContain('<advice>');
  for (const prompt of retries) expect(prompt).toContain('I will do better.');
});

test('the error reduction rate keeps errors removed and errors introduced apart', () => {
  const tasks = [
    [
      ['a', 'b'],
      ['b', 'c', 'd'],
    ],
    [['a'], [], ['z']],
    [['a']],
    [[], ['x']],
  ];
  expect(errorReduction(tasks)).toMatchObject({
    retries: 2,
    errors: 3,
    removed: 2,
    introduced: 2,
    rate: 2 / 3,
  });
  expect(errorReduction([[['a']]])).toBeUndefined();
});

test('a failure has its findings and unmet constraints as errors, and a pass has none', () => {
  const trace = traceOf({ request: 'Pay 5.', made: [['pay', { sum: 5 }]], right: [['pay', { sum: 500 }]] });
  const verdict = { passed: false, judge: 'oracle', constraints: { budget: false, route: true } };
  expect(errorsIn({ ...trace, verdict })).toEqual(['budget', expect.stringMatching(/^wrong-argument/)]);
  expect(errorsIn({ ...trace, reference: undefined })).toEqual(['unexplained']);
  expect(errorsIn({ ...trace, verdict: { ...verdict, passed: true } })).toEqual([]);
});
