// An invented store with something in every view. Each text that a user could supply goes through `Mark`.
import { join } from 'node:path';
import { vi } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import type { Store } from '../../src/core/store.js';
import { numbered, type Trace } from '../../src/core/trial.js';
import { compare } from '../../src/lab/compare/index.js';
import { collect, scratch, scratchStore } from '../support/scratch.js';
import { actorModel, isAdvised, numberOf } from '../unit/lab/compare/support.js';

export type Mark = (field: string, text: string) => string;

const [days, runsADay, day] = [20, 20, 86_400_000];
const lessonDay = 10;

function run(mark: Mark, n: number, type?: string): Trace {
  const [order, name] = [4000 + n, mark('tool', 'refund_order')];
  const input = mark('request', `Refund $93 on order ${order}, as the saddle came broken.`);
  const call = (amount: number) => ({
    name,
    arguments: { order, amount, [mark('argument', 'note')]: mark('value', 'Broken') },
  });
  const steps = numbered([
    { role: 'system', text: mark('system', 'You run the back office of a bike shop.') },
    { role: 'user', text: input, images: [mark('image', 'http://127.0.0.1:9/saddle.png')] },
    { role: 'assistant', text: '', calls: [{ id: 'a', ...call(type ? 93 : 9300) }] },
    { role: 'tool', text: mark('result', '{"refunded":true}'), result: { callId: 'a', name } },
    { role: 'assistant', text: mark('reply', 'The refund is on its way.') },
  ]);
  Object.assign(steps[2], { speaker: mark('speaker', 'Clerk'), reasoning: mark('reasoning', 'It is $93.') });
  const [cause, sign, note] = [mark('cause', 'guard'), mark('sign', 'A refund'), mark('note', 'Check it.')];
  return {
    source: {
      format: 'test',
      collection: 'shop',
      trial: n % 2,
      file: mark('file', 'shop.jsonl').replaceAll('/', ''),
    },
    trajectory: {
      ...{ task: { id: mark('task', `${n >> 1}`), input }, steps, output: 'Done.' },
      ...{ model: mark('model', 'small'), tags: [mark('tag', 'night')] },
      interventions: [{ step: 2, move: 'check', cause, sign, note }],
      tree: [
        { text: mark('node', 'Refund at once'), value: 0.7, visits: 3, chosen: true },
        { parent: 0, text: 'Send 93', value: 0.6, visits: 2, chosen: true },
        { text: 'Ask the manager', value: 0.2, visits: 1 },
      ],
    },
    verdict: {
      ...{
        passed: !type,
        judge: 'oracle',
        by: mark('judge', 'ledger'),
        feedback: mark('feedback', 'Checked.'),
      },
      constraints: { [mark('constraint', 'the amount')]: !type },
    },
    reference: {
      calls: [call(9300)],
      output: mark('answer', 'Refunded.'),
      mentions: [mark('mention', '93')],
    },
  };
}

async function addRuns(store: Store, mark: Mark, today: number): Promise<string[]> {
  const cents = today < lessonDay ? 7 + (today % 3) : today % 2;
  const types = [...Array(cents).fill('cents'), ...Array(today > 15 ? 4 : 0).fill('manager')];
  const runs = Array.from({ length: runsADay }, (_, at) =>
    run(mark, today * runsADay + at, at % 2 ? types[runsADay / 2 + (at >> 1)] : types[at >> 1]),
  );
  const ids = (await store.traces.add(runs)).map(({ id }) => id);
  const failed = ids.filter((_, at) => !runs[at].verdict?.passed);
  await store.taxonomy.saveDiagnoses(
    failed.map((trajectory, at) => ({
      ...{ trajectory, author: 'model', model: mark('reflector', 'large') },
      faults: [{ step: 2, type: types[at], reason: mark('reason', '`amount` was 93, and should be 9300.') }],
      micro: mark('micro', 'I sent dollars where the tool takes cents.'),
      merged: mark('merged', 'Convert the amount before the call.'),
    })),
  );
  if (today >= lessonDay)
    for (const [at, id] of ids.entries())
      await store.lessons.expose(id, [{ lesson: 'cents', version: 2, shown: at % 5 > 0, probability: 0.8 }]);
  return failed;
}

async function addLessons(store: Store, mark: Mark, cited: string[]) {
  const draft = {
    ...{ when: mark('when', 'calling refund_order'), rule: mark('rule', 'Send `amount` in cents.') },
    ...{ example: mark('example', '"Refund $75." -> refund_order({"amount":7500})'), type: 'cents' },
    ...{ cues: [mark('cue', 'refund')], toolFix: mark('fix', 'Have the tool refuse an amount under 100.') },
    quote: { line: mark('quote', 'You run the back office.'), stance: 'enforces' },
    evidence: cited.slice(0, 2).map((trajectory) => ({ trajectory, step: 2 })),
    ...{ author: 'model', status: 'candidate', reason: mark('why', 'Nobody has reviewed it.') },
  } as const;
  await store.lessons.add('manager', { ...draft, rule: 'Ask the manager above $50.', type: 'manager' });
  const rule = mark('rewording', 'Send `amount` in whole cents: the dollars times 100.');
  await store.lessons.edit(await store.lessons.add('cents', draft), { rule, status: 'active' });
}

async function addExperiments(store: Store, mark: Mark) {
  const job = await store.jobs.open('train', {});
  const put = (key: string, value: object) => store.experiments.put(job.id, key, value);
  await put('plan', { kind: 'train', name: mark('training', 'clerk'), base: mark('base', 'small') });
  for (let step = 1; step <= 40; step++)
    await put(`loss ${step}`, { loss: { step, steps: 40, loss: 0.3 + 4 / (step + 1) + (step % 3) / 20 } });
  await put('end', { end: { lines: [mark('card', 'Held-out loss: 0.412, against 2.310 for the base')] } });
  await job.close('finished');

  const tasks = Array.from({ length: 20 }, (_, at) => ({
    ...{ id: mark('problem', `q${at}`), input: `Question ${at}`, expected: 'right' },
  }));
  const module = join(scratch({ 'quiz.mjs': `export const tasks = ${JSON.stringify(tasks)};` }), 'quiz.mjs');
  const model = actorModel((request) =>
    numberOf(request) % (isAdvised(request) ? 2 : 5) === 0 ? 'right' : mark('attempt', 'wrong'),
  );
  const settings = { tasks: module, methods: ['retry', 'reflexion'], trials: 3, model };
  return { training: job.id, comparison: (await compare(store, settings, toScope())).job };
}

/** Gives the folder, and each view's address with some text that it shows when it has loaded. */
export async function shop(mark: Mark = (_, text) => text) {
  const folder = scratch();
  const store = await scratchStore({ location: join(folder, '.unrepeat/store.db') });
  await store.taxonomy.saveTypes([
    {
      id: 'cents',
      name: mark('type', 'A refund in dollars'),
      definition: mark('definition', 'It takes cents.'),
    },
    { id: 'manager', name: 'The manager was not asked', definition: 'Large refunds need a manager.' },
  ]);
  const start = Date.now() - days * day;
  let failed: string[] = [];
  for (let today = 0; today < days; today++) {
    vi.useFakeTimers({ toFake: ['Date'], now: start + today * day });
    if (today === lessonDay) await addLessons(store, mark, failed);
    failed = await addRuns(store, mark, today);
  }
  vi.useRealTimers();
  const [id] = failed;
  const [{ trajectory, taskKey }] = await collect(store.traces.read({ ids: [id] }));
  const [{ id: other }] = await collect(store.traces.heads({ taskKey, passed: true }));
  await store.reflections.add(trajectory.task, { text: mark('reflection', 'Next time, send cents.') });
  const { training, comparison } = await addExperiments(store, mark);
  const task = new URLSearchParams({ task: mark('problem', 'q2'), left: 'retry', right: 'reflexion' });
  const inReport = {
    overview: ['', 'What is new'],
    types: ['types', 'Large refunds need a manager.'],
    type: ['types/cents', 'Lesson went live'],
    queue: ['lessons', 'Ask the manager above'],
    lesson: ['lessons/cents', 'On live traffic so far'],
    comparison: [`experiments/${comparison}`, 'Against retry'],
    training: [`experiments/${training}`, 'Training loss'],
  };
  const onServer = {
    ...inReport,
    runs: ['runs', 'Older'],
    run: [`runs/${id}`, 'Search tree'],
    'side-by-side': [`runs/${id}?beside=${other}`, 'The same in both'],
    task: [`experiments/${comparison}?${task}`, 'Question 2'],
  };
  return { folder, store, inReport, onServer };
}
