import { describe, expect, it } from 'vitest';
import { Outage } from '../../../../src/core/errors.js';
import { learn } from '../../../../src/learn/index.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { collect } from '../../../support/scratch.js';
import { passing, traceOf } from '../runs.js';
import { hotel, hotels, lesson, levelOf, reviewer, storeOf } from './reviewer.js';

const byModel = async (store) =>
  (await store.taxonomy.diagnoses()).filter(({ author }) => author === 'model');
const refunds = [5, 17, 29, 43].map((dollars) => ({
  request: `Refund $${dollars}.`,
  made: [['refund', { amount: dollars }]],
  right: [['refund', { amount: dollars * 100 }]],
}));

it.each([
  [{ model: 'opnai:gpt' }, 'names no model'],
  [{ model: reviewer(), evaluatorModel: 'local:no-such' }, 'no local model'],
  [{ model: reviewer(), maxCost: 1 }, 'needs the price'],
])('refuses a model that cannot work before it reads any run: %#', async (options, message) => {
  const store = await storeOf(refunds);
  await expect(learn(store, options)).rejects.toThrow(message);
  expect(await store.taxonomy.diagnoses()).toEqual([]);
});

describe('the three levels', () => {
  it('turn failures that code cannot explain into a type, a lesson and a reflection for each', async () => {
    const store = await storeOf(hotels(3));
    const report = await learn(store, { model: reviewer(), exhaustive: true });
    expect(report).toMatchObject({ diagnosed: 3, read: 3, modelCalls: 13 });
    expect(report.types).toMatchObject([{ name: 'Free upgrade', count: 3, author: 'model' }]);
    expect(report.lessons).toMatchObject([
      {
        author: 'model',
        status: 'candidate',
        when: 'a guest asks for a better room',
        quote: { line: lesson.quote, stance: 'enforces' },
        evidence: [{ step: 2 }, { step: 2 }, { step: 2 }],
      },
    ]);
    for (const diagnosis of await byModel(store))
      expect(diagnosis).toMatchObject({
        micro: expect.stringMatching(/^Cause/),
        merged: expect.stringMatching(/^You/),
      });
  });

  it('extend the taxonomy once a task, with its passed trials in view', async () => {
    const pass = hotel(0, { passed: true, trial: 2, reply: 'I will fetch the manager.' });
    const model = reviewer();
    await learn(await storeOf([hotel(0), hotel(0, { trial: 1, reply: 'Enjoy.' }), pass]), {
      model,
      exhaustive: true,
    });
    expect(model.prompts('extend')).toEqual([expect.stringContaining('I will fetch the manager.')]);
    expect(model.prompts('label')).toHaveLength(2);
  });

  it('show later tasks the types that earlier ones added, and keep none that went unused', async () => {
    const missing = [
      { name: 'Free upgrade', definition: 'A gift.' },
      { name: 'Idle fancy', definition: 'Never seen.' },
    ];
    const model = reviewer({ extend: { mistake: '', covered: false, missing } });
    const store = await storeOf(hotels(6));
    await learn(store, { model, exhaustive: true });
    expect(model.prompts('extend').at(-1)).toContain('Free upgrade');
    expect((await store.taxonomy.types()).map(({ name }) => name)).not.toContain('Idle fancy');
  });

  it('write no lesson for what was only a side fault of one run', async () => {
    const decisive = { reason: 'It upgraded without leave.', step: 2, type: 'Free upgrade' };
    const others = [{ reason: 'It cost too much money.', step: 2, type: 'Budget breach' }];
    const taught = async (runs) => {
      const model = reviewer({ label: { decisive, others } });
      await learn(await storeOf(hotels(runs)), { model, exhaustive: true });
      return model.prompts('macro').length;
    };
    expect([await taught(1), await taught(2)]).toEqual([1, 2]);
  });

  it('drop a quotation that is not in the prompt', async () => {
    const model = reviewer({ macro: { ...lesson, quote: 'Always be kind to every guest.' } });
    const { lessons } = await learn(await storeOf(hotels(2)), { model });
    expect(lessons.map(({ quote }) => quote)).toEqual([undefined]);
  });

  it('name what they could not use, and go on', async () => {
    const model = reviewer({
      micro: (request) => (request.messages.at(-1).text.includes('7001') ? 'Hm.' : 'Plan: ask.'),
    });
    const report = await learn(await storeOf(hotels(3)), { model, exhaustive: true });
    expect(report.dropped).toEqual([
      { item: expect.stringMatching(/^the micro/), reason: expect.stringContaining('Plan:') },
    ]);
    expect(report.diagnosed).toBe(3);
  });

  it('fit a long run to the context, around its finding', async () => {
    const filler = Array.from({ length: 150 }, (_, at) => [
      'get_page',
      { at },
      `Page ${at}. ${'words '.repeat(300)}`,
    ]);
    const made = [
      ...filler.slice(0, 70),
      ['refund', { amount: 5 }, 'Error: the till is locked'],
      ...filler.slice(70),
    ];
    const model = reviewer({}, { contextSize: 4096 });
    await learn(await storeOf([hotel(0, { made, system: 'Rule upon rule. '.repeat(3000) })]), { model });
    for (const request of model.requests)
      expect(requestTokens(request) + request.maxTokens).toBeLessThan(4096);
    expect(model.prompts('label')[0]).toContain('[143] result of refund: Error: the till is locked');
  });
});

describe('the reference', () => {
  const secret = (number: number) => `zq${number}xv9`;
  const sketches = [0, 1, 2].map((number) =>
    hotel(number, { right: [['upgrade_room', { booking: secret(number) }]] }),
  );

  it.each([
    ['none', []],
    [undefined, ['micro']],
    ['micro', ['micro']],
    ['micro+meso', ['extend', 'label', 'micro']],
  ])('with %s reaches %j and no other prompt', async (reference, levels) => {
    const store = await storeOf([]);
    const traces = sketches.map(traceOf).map((trace, number) => ({
      ...trace,
      reference: { ...trace.reference, output: `answer ${secret(number)}`, mentions: [secret(number + 5)] },
      verdict:
        number === 2
          ? undefined
          : { passed: false, judge: 'oracle', feedback: `Wanted answer ${secret(number)}` },
      hidden: 'never-shown',
    }));
    await store.traces.add(traces);
    const model = reviewer();
    await learn(store, { model, reference, exhaustive: true });
    const told = model.requests.filter((request) => /zq\dxv9/.test(JSON.stringify(request)));
    expect([...new Set(told.map(levelOf))].sort()).toEqual(levels);
    expect(new Set(model.requests.map(levelOf)).size).toBe(6);
    expect(JSON.stringify(model.requests)).not.toContain('never-shown');
  });
});

describe('a weak model', () => {
  it("leaves code's lessons and decisive faults as they were", async () => {
    const plain = await learn(await storeOf(refunds));
    const model = reviewer({
      macro: { ...lesson, rule: 'Refund the amount in whole dollars, never cents.' },
    });
    const report = await learn(await storeOf(refunds), { model, exhaustive: true });
    expect(plain.lessons[0].text).toContain('times 100');
    expect(report.lessons).toEqual(plain.lessons);
    expect(report.types[0]).toMatchObject({ id: plain.types[0].id, decisive: 4 });
  });

  it('takes no lesson from code by passing runs that code suspects', async () => {
    const runs = refunds.map((sketch) => ({ ...sketch, passed: null }));
    const plain = await learn(await storeOf(runs));
    const store = await storeOf(runs);
    await learn(store, { model: reviewer({ judge: { reason: 'Lovely.', verdict: 'pass' } }) });
    expect(plain.lessons).toHaveLength(1);
    expect((await learn(store)).lessons.map(({ text }) => text)).toEqual([plain.lessons[0].text]);
  });
});

describe('the judge', () => {
  it('reads only runs with no verdict, once, against their own prompt, and is named', async () => {
    const store = await storeOf([hotel(0, { passed: null }), passing('Hello')]);
    const model = reviewer();
    const report = await learn(store, { model });
    await learn(store, { model });
    expect(model.prompts('judge')).toEqual([expect.stringContaining('Never upgrade a room')]);
    expect(report).toMatchObject({ judged: 1, failures: 1, verdictsBy: { model: { failed: 1 } } });
    const [failed] = await collect(store.traces.read({ passed: false }));
    expect(failed.verdict).toMatchObject({ judge: 'model', by: 'scripted' });
  });

  it('takes a sample, and the next job takes another', async () => {
    const store = await storeOf(hotels(5).map((sketch) => ({ ...sketch, passed: null })));
    const judged = async () => (await learn(store, { model: reviewer(), judge: 3 })).judged;
    expect([await judged(), await judged(), await judged()]).toEqual([3, 2, 0]);
  });

  it('gives its verdict to a run that has only a score', async () => {
    const store = await storeOf([]);
    await store.traces.add([{ ...traceOf(hotel(0)), verdict: { passed: null, judge: 'tool', score: 0.4 } }]);
    expect(await learn(store, { model: reviewer() })).toMatchObject({ failures: 1 });
    expect(await learn(store, { model: reviewer() })).toMatchObject({ modelCalls: 0 });
  });
});

describe('cost', () => {
  it('follows the kinds of failure, and the rest take marked labels and a composed reflection', async () => {
    const store = await storeOf(hotels(300));
    const report = await learn(store, { model: reviewer() });
    expect(report.modelCalls).toBeLessThan(60);
    expect(report).toMatchObject({ diagnosed: 300, labels: { carried: 300 - report.read } });
    const carried = (await byModel(store)).find(({ carriedFrom }) => carriedFrom);
    expect(carried.merged).toContain(lesson.rule);

    await store.traces.add(hotels(3, 300).map(traceOf));
    expect(await learn(store, { model: reviewer() })).toMatchObject({ modelCalls: 0, diagnosed: 303 });
  });

  it('rises for a new kind of failure', async () => {
    const store = await storeOf(hotels(60));
    await learn(store, { model: reviewer() });
    const spa = (at) =>
      hotel(at, { request: `Cancel massage ${at} at the spa, please.`, made: [['drop_treatment', {}]] });
    await store.traces.add([100, 101, 102].map(spa).map(traceOf));
    const model = reviewer();
    await learn(store, { model });
    expect(model.prompts('micro')).toEqual([
      expect.stringContaining('massage'),
      expect.stringContaining('massage'),
    ]);
  });

  it('is estimated by a dry run, which calls no model', async () => {
    const store = await storeOf(hotels(8));
    const options = { model: reviewer(), exhaustive: true, prices: { '*': { input: 1, output: 2 } } };
    const { estimate } = await learn(store, { ...options, dryRun: true });
    expect(options.model.requests).toEqual([]);
    const { modelCalls, spent } = await learn(store, options);
    expect(Math.abs(estimate.calls - modelCalls)).toBeLessThanOrEqual(8);
    expect(estimate.cost / spent.reflector.cost).toBeGreaterThan(0.5);
    expect(estimate.cost / spent.reflector.cost).toBeLessThan(2);
  });

  it('stops at a budget with a usable result, and goes on under a higher one', async () => {
    const store = await storeOf([...hotels(10), ...refunds]);
    const model = reviewer();
    const options = { model, exhaustive: true };
    const first = await learn(store, { ...options, maxTokens: 20_000 });
    expect(first.stopped).toContain('--max-tokens');
    expect(first.read).toBeGreaterThan(0);
    expect(first.lessons.length).toBeGreaterThan(0);
    const second = await learn(store, options);
    expect([second.stopped, first.read + second.read, second.diagnosed]).toEqual([undefined, 14, 14]);
    expect(model.prompts('micro')).toHaveLength(14);
    expect((await byModel(store)).filter(({ merged }) => merged)).toHaveLength(14);
  });

  it('learns nothing from an outage', async () => {
    const store = await storeOf([hotel(0, { passed: null }), hotel(1)]);
    const down = new Outage('overloaded', 'Down.');
    const report = await learn(store, { model: reviewer({ judge: down, micro: down }) });
    expect(report).toMatchObject({ stopped: 'Down.', unknown: 1, lessons: [] });
    expect(await byModel(store)).toEqual([]);
  });
});

describe('images', () => {
  const picture = 'data:image/png;base64,AAAA';
  async function read(model) {
    const trace = traceOf(hotel(0));
    trace.trajectory.steps[1].images = [picture];
    const store = await storeOf([]);
    await store.traces.add([trace]);
    const { diagnosed } = await learn(store, { model });
    return { diagnosed, images: model.requests.map(({ messages }) => messages.at(-1).images) };
  }

  it('reach a model that can see', async () => {
    expect((await read(reviewer())).images[0]).toEqual([picture]);
  });

  it('are left out for one that cannot, or that refuses them', async () => {
    expect((await read(Object.assign(reviewer(), { blind: true }))).images).not.toContainEqual([picture]);
    const micro = ({ messages }) => (messages.at(-1).images ? new Outage('rejected', 'No.') : 'Plan: ask.');
    const { diagnosed, images } = await read(reviewer({ micro }));
    expect([diagnosed, images[0], images[1]]).toEqual([1, [picture], undefined]);
  });
});
