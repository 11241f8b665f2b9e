import { expect, test } from 'vitest';
import { experimentList, experimentPair, experimentView } from '../../../src/browse/experiments.js';
import { Outage } from '../../../src/core/errors.js';
import { toScope } from '../../../src/core/scope.js';
import { recordedTraining } from '../../../src/lab/recording.js';
import { scratchStore } from '../../support/scratch.js';
import { actorModel, isAdvised, lab, numberOf, questions } from '../lab/compare/support.js';

test('a comparison shows the tasks that are done while it runs, and then what its report says', async () => {
  const { store, run } = await lab({ tasks: questions(4) });
  const scripted = actorModel((request) =>
    numberOf(request) === 1 || isAdvised(request) ? 'right' : 'wrong',
  );
  let meanwhile: unknown;
  const generate: typeof scripted.generate = async (request, scope) => {
    if (numberOf(request) === 3)
      meanwhile ??= await experimentView(store, (await experimentList(store))[0]!.job);
    return scripted.generate(request, scope);
  };
  const report = await run({ model: { ...scripted, generate }, concurrency: 1, repeats: 2 });

  expect(meanwhile).toMatchObject({
    status: 'running',
    progress: 0.5,
    subject: 'module.mjs',
    summary: { total: 4, counted: 2, comparisons: [{ fixed: ['q2'] }] },
  });
  const view = await experimentView(store, report.job);
  expect(view).toMatchObject({ status: 'finished', progress: 1, title: 'retry · reflexion' });
  expect(report).toMatchObject(JSON.parse(JSON.stringify(view.summary)));
  expect(
    await experimentPair(store, report.job, { task: 'q2', left: 'retry', right: 'reflexion' }),
  ).toMatchObject({
    left: { trajectory: { output: 'wrong' } },
    right: { trajectory: { output: 'right' } },
  });
  expect(await experimentView(store.forAgent('other'), report.job)).toBeUndefined();
  const [{ calls }] = await store.experiments.spending();
  expect(calls).toBe(report.modelCalls);
});

test('a comparison says why it stopped, until it is resumed', async () => {
  const { store, run } = await lab({ tasks: questions(2) });
  const scripted = actorModel(() => 'right');
  const refused = () => Promise.reject(new Outage('rejected', 'The key was refused.'));
  const { job } = await run({ model: { ...scripted, generate: refused } });
  expect(await experimentView(store, job)).toMatchObject({
    status: 'unfinished',
    stopped: 'The key was refused.',
  });
  await run({ model: scripted });
  const [{ status, plan }] = await store.experiments.list({ job });
  expect([status, plan.stopped]).toEqual(['finished', undefined]);
});

test('a training that stops keeps its losses, and a long one is shown as means', async () => {
  const store = await scratchStore();
  const job = await store.jobs.open('train', {});
  const training = recordedTraining(
    { store, job, scope: toScope(), name: 'own', base: 'small' },
    async ({ emit }) => {
      for (let step = 1; step <= 400; step++) emit({ type: 'loss_measured', step, steps: 800, loss: step });
      throw new Error('No memory');
    },
  );
  await expect(training).rejects.toThrow('No memory');
  await job.close('unfinished');
  const { losses, ...view } = await experimentView(store, job.id);
  expect(view).toMatchObject({ status: 'unfinished', progress: 0.5, end: undefined, stopped: 'No memory' });
  expect([losses.length, losses[0], losses.at(-1)]).toEqual([
    200,
    { step: 2, loss: 1.5 },
    { step: 400, loss: 399.5 },
  ]);
});
