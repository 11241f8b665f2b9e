import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnView } from '../../../../src/cli/views/learn.js';
import { Outage } from '../../../../src/core/errors.js';
import { partsOf } from '../../../../src/learn/diagnose/reading/parts.js';
import { isQuoted } from '../../../../src/learn/diagnose/reading/verify.js';
import { learn } from '../../../../src/learn/index.js';
import { estimateTokens, requestTokens } from '../../../../src/platform/models/fit.js';
import { collect } from '../../../support/scratch.js';
import { passing, traceOf } from '../runs.js';
import { hotel, hotels, levelOf, reading, reviewer, storeOf } from './reviewer.js';

const byModel = async (store) =>
  (await store.taxonomy.diagnoses()).filter(({ author }) => author === 'model');
const refunds = [5, 17, 29, 43].map((dollars) => ({
  request: `Refund $${dollars}.`,
  made: [['refund', { amount: dollars }]],
  right: [['refund', { amount: dollars * 100 }]],
}));
const small = { contextSize: 8000 };
const large = { contextSize: 128_000 };
const invented = reading(() => ({
  quotes: [2, 1].map((step) => ({ step, text: 'words that nobody said' })),
}));

it.each([
  [{ model: 'opnai:gpt' }, 'is not a known model'],
  [{ model: reviewer(), evaluatorModel: 'local:no-such' }, 'no local model'],
  [{ model: reviewer(), maxCost: 1 }, 'needs the price'],
])('refuses a model that cannot work before it reads any run: %#', async (options, message) => {
  const store = await storeOf(refunds);
  await expect(learn(store, options)).rejects.toThrow(message);
  expect(await store.taxonomy.diagnoses()).toEqual([]);
});

describe('what the model is shown', () => {
  it('is the whole run and prompt, the tools, the comment and a like run that passed', async () => {
    const tools = [
      { name: 'upgrade_room', description: 'Moves a guest.', parameters: { required: ['booking'] } },
    ];
    const system = `You run a hotel desk. ${'Rule upon rule. '.repeat(4000)}The last rule.`;
    const made = [['get_page', {}, `${'words '.repeat(15_000)}The middle. ${'words '.repeat(15_000)}`]];
    const store = await storeOf([
      hotel(1, { system, passed: true, reply: 'I will ask first.', trajectory: { tools } }),
    ]);
    const failed = traceOf(hotel(0, { system, made, trajectory: { tools } }));
    await store.traces.add([
      { ...failed, verdict: { passed: false, judge: 'person', feedback: 'Gave it away' } },
    ]);
    const model = reviewer({}, large);
    await learn(store, { model });
    const shown = model.requests[0].messages.map(({ text }) => text).join('\n');
    for (const part of [
      system,
      made[0][2].trim(),
      'Moves a guest.',
      '"required":["booking"]',
      'Gave it away',
      'I will ask first.',
    ])
      expect(shown.includes(part), part.slice(0, 40)).toBe(true);
  });

  it('is several short runs at once, where it has the room', async () => {
    const readings = async (options) => {
      const model = reviewer({}, options);
      expect(await learn(await storeOf(hotels(12)), { model })).toMatchObject({ read: 12, diagnosed: 12 });
      return model.prompts('read').length;
    };
    expect([await readings(large), await readings(small)]).toEqual([2, 12]);
  });

  it('is every step of a long run, in parts that fit the context', async () => {
    const made = Array.from({ length: 40 }, (_, at) => [
      'get_page',
      { at },
      `Page ${at}. ${'words '.repeat(300)}`,
    ]);
    made[25] = ['refund', { amount: 5 }, 'Error: the till is locked'];
    const quotes = [
      { step: 52, text: 'refund({"amount":5})' },
      { step: 53, text: 'the till is locked' },
    ];
    const read = reading((run) => (run.includes('till') ? { step: 52, quotes } : { atFault: 'cannot tell' }));
    const model = reviewer({ read }, { contextSize: 4096 });
    const report = await learn(await storeOf([hotel(0, { made })]), { model });
    for (const request of model.requests)
      expect(requestTokens(request) + request.maxTokens).toBeLessThan(4096);
    for (const at of [0, 24, 26, 39]) expect(model.prompts('read').join()).toContain(`Page ${at}.`);
    expect(report.types[0].examples).toMatchObject([{ step: 52, quotes }]);
  });

  it('loses no word of any run to the division into parts', () => {
    const results = fc.array(fc.integer({ min: 1, max: 900 }), { minLength: 1, maxLength: 8 });
    fc.assert(
      fc.property(results, fc.integer({ min: 200, max: 1500 }), (lengths, tokens) => {
        const made = lengths.map((length) => ['get', {}, 'ж '.repeat(length)]);
        const parts = partsOf(traceOf(hotel(0, { made })).trajectory, tokens);
        expect(parts.join('').split('ж').length - 1).toBe(lengths.reduce((a, b) => a + b));
        for (const part of parts) expect(estimateTokens(part)).toBeLessThanOrEqual(tokens + 1);
      }),
      { numRuns: 30 },
    );
  });

  it.each([
    ['none', []],
    [undefined, ['read']],
    ['micro+meso', ['group', 'read']],
  ])('holds the reference, with %s, only for %j', async (reference, levels) => {
    const store = await storeOf([]);
    const traces = [0, 1, 2].map((at) => ({
      ...traceOf(hotel(at, { right: [['upgrade_room', { booking: `zq${at}xv9` }]] })),
      verdict: { passed: false, judge: 'oracle', feedback: 'Wanted zq9xv9', hidden: true },
      hidden: 'never-shown',
    }));
    await store.traces.add(traces);
    const model = reviewer();
    await learn(store, { model, reference });
    const told = model.requests.filter((request) => /zq\dxv9/.test(JSON.stringify(request)));
    expect([...new Set(told.map(levelOf))].sort()).toEqual(levels);
    expect(new Set(model.requests.map(levelOf))).toEqual(new Set(['read', 'group', 'fix', 'checks']));
    expect(JSON.stringify(model.requests)).not.toContain('never-shown');
  });

  it('has the images, unless it cannot see or refuses them', async () => {
    const picture = 'data:image/png;base64,AAAA';
    async function imagesShownTo(model) {
      const trace = traceOf(hotel(0));
      trace.trajectory.steps[1].images = [picture];
      const store = await storeOf([]);
      await store.traces.add([trace]);
      expect(await learn(store, { model })).toMatchObject({ diagnosed: 1 });
      return model.requests
        .filter((one) => levelOf(one) === 'read')
        .map(({ messages }) => messages.at(-1).images);
    }
    const read = (request) =>
      request.messages.at(-1).images ? new Outage('rejected', 'No.') : reading()(request);
    expect(await imagesShownTo(reviewer({}, large))).toEqual([[picture]]);
    expect(await imagesShownTo(Object.assign(reviewer({}, large), { blind: true }))).toEqual([undefined]);
    expect(await imagesShownTo(reviewer({ read }, large))).toEqual([[picture], undefined]);
  });
});

describe('a quote', () => {
  it.each([
    ['the "till" is\nlocked', 'Error: The \\"till\\" is locked.', true],
    ['“basic”  fare … cannot', 'A "basic" fare, sadly, cannot change', true],
    ['cannot … basic fare', 'A basic fare cannot change', false],
    ['払い戻しはできません', '{"note":"\\u6255い戻しはできません"}', true],
    ['I will refund you', 'I will NOT refund you', false],
    ['a', 'a long text', false],
    ['…', 'any text', false],
  ])('%j in %j is found: %s', (quote, text, isFound) => expect(isQuoted(quote, text)).toBe(isFound));

  it('that is not in its step is sent back once, and the cause counts if it is then mended', async () => {
    const read = (request) =>
      (request.messages.at(-1).text.includes('is not in step 2') ? reading() : invented)(request);
    const model = reviewer({ read });
    expect(await learn(await storeOf(hotels(1)), { model })).toMatchObject({ diagnosed: 1 });
    expect(model.prompts('read')).toHaveLength(2);
  });

  it('that still fails is dropped, and the rest may carry the cause', async () => {
    const quotes = [
      { step: 2, text: 'calls upgrade_room' },
      { step: null, text: 'Never upgrade a room without a manager.' },
      { step: 1, text: 'I am the manager' },
    ];
    const report = await learn(await storeOf(hotels(1)), {
      model: reviewer({ read: reading(() => ({ quotes })) }),
    });
    expect(report.types[0].examples[0].quotes.map(({ text }) => text)).toEqual([
      quotes[0].text,
      quotes[1].text,
    ]);
  });
});

it('reads a failure in which the agent took no step, and then counts it as read', async () => {
  const steps = [{ role: 'user', text: 'Is anyone there?', index: 0 }];
  const store = await storeOf([hotel(0, { trajectory: { steps } })]);
  expect(await learn(store, { model: reviewer() })).toMatchObject({ read: 1, unread: 0 });
});

describe('an answer', () => {
  it("that is supported leads, and code's findings become its evidence", async () => {
    const store = await storeOf(refunds);
    const plain = await learn(await storeOf(refunds));
    const report = await learn(store, { model: reviewer() });
    expect(report.types).toMatchObject([{ name: 'Free upgrade', decisive: 4, labels: { model: 4 } }]);
    expect(report.otherFindings).toMatchObject([{ id: plain.types[0].id, lesson: plain.lessons[0].id }]);
    expect(learnView(report)).toContain('times 100');
    expect((await byModel(store))[0].requests).toEqual([
      { text: 'a better room', kind: 'asked for', outcome: 'met' },
    ]);
  });

  it.each([
    ['invents its quotes', invented],
    ['cannot tell', reading(() => ({ atFault: 'cannot tell', step: null }))],
    ['names a step that the run lacks', reading(() => ({ step: 99 }))],
    ["blames the agent for the user's step", reading(() => ({ step: 1 }))],
    ['quotes only the step at fault', reading(() => ({ quotes: [{ step: 2, text: 'calls refund' }] }))],
    ['is no JSON', 'Hm.'],
  ])('that %s changes nothing', async (_kind, read) => {
    const runs = [...refunds, hotel(0, { passed: null })];
    const { types, lessons, unknown, diagnosed } = await learn(await storeOf(runs));
    const store = await storeOf(runs);
    const report = await learn(store, { model: reviewer({ read }) });
    expect(report).toMatchObject({ types, lessons, unknown, diagnosed, unread: 0 });
    expect(await learn(store, { model: reviewer({ read }) })).toMatchObject({ modelCalls: 0 });
  });

  it("that is unsupported does not undo another model's", async () => {
    const store = await storeOf(hotels(2));
    await learn(store, { model: reviewer() });
    const weak = Object.assign(reviewer({ read: invented }), { name: 'weak' });
    expect(await learn(store, { model: weak })).toMatchObject({
      read: 2,
      types: [{ name: 'Free upgrade', count: 2 }],
    });
  });

  it('that finds the agent right goes on a list to settle, and gives no lesson', async () => {
    const read = reading((run) => ({
      atFault: run.includes('7000') ? 'label' : 'user',
      cause: 'It did as told.',
    }));
    const model = reviewer({ read });
    const store = await storeOf(hotels(2).map((run, at) => ({ ...run, task: `ticket-${at}` })));
    const report = await learn(store, { model });
    expect(report).toMatchObject({ lessons: [], toSettle: [{ reason: 'It did as told.' }, {}] });
    expect(model.requests.map(levelOf).filter((level) => level !== 'read')).toEqual(['checks']);
    expect(learnView(report)).toMatch(
      /seems right, for you to check\n {3}Task ticket-\d attempt 0: It did as told/,
    );
  });

  it('gives a run with no verdict one, which is named and overruled by any other', async () => {
    const read = reading((run) => (run.includes('7001') ? { atFault: 'nobody', step: null } : {}));
    const store = await storeOf([...hotels(2).map((run) => ({ ...run, passed: null })), passing('Hello')]);
    const report = await learn(store, { model: reviewer({ read }) });
    expect(report).toMatchObject({
      judged: 2,
      diagnosed: 1,
      verdictsBy: { model: { failed: 1, passed: 1 } },
    });
    expect(await learn(store, { model: reviewer({ read }) })).toMatchObject({ modelCalls: 0 });
    const [failed] = await collect(store.traces.read({ passed: false }));
    expect(failed.verdict).toMatchObject({ judge: 'model', by: 'scripted' });
    await store.traces.judge(failed.id, 'check', { passed: true, judge: 'tool' });
    expect(await learn(store)).toMatchObject({ failures: 0, types: [] });
  });

  it('takes no lesson from code by passing runs that code suspects', async () => {
    const runs = refunds.map((sketch) => ({ ...sketch, passed: null }));
    const plain = await learn(await storeOf(runs));
    const store = await storeOf(runs);
    await learn(store, { model: reviewer({ read: reading(() => ({ atFault: 'nobody' })) }) });
    expect((await learn(store)).lessons.map(({ text }) => text)).toEqual([plain.lessons[0].text]);
  });
});

describe('the budget', () => {
  it('leaves the rest unread and says so, and the next job reads on', async () => {
    const store = await storeOf(hotels(5));
    const first = await learn(store, { model: reviewer(), read: 3 });
    expect(first).toMatchObject({ read: 3, diagnosed: 3, unread: 2 });
    expect(learnView(first)).toContain('2 of the failures have not been read');
    expect(await learn(store, { model: reviewer(), read: 3 })).toMatchObject({
      read: 2,
      diagnosed: 5,
      unread: 0,
    });
  });

  it('goes to a varied sample', async () => {
    const spa = hotel(99, {
      request: 'Cancel my massage at the spa, please.',
      made: [['drop_treatment', {}]],
    });
    const model = reviewer();
    await learn(await storeOf([...hotels(20), spa]), { model, read: 3 });
    expect(model.prompts('read').join()).toContain('massage');
  });

  it('is estimated by a dry run, which calls no model', async () => {
    const store = await storeOf(hotels(8));
    const options = { model: reviewer({}, small), prices: { '*': { input: 1, output: 2 } } };
    const { estimate } = await learn(store, { ...options, dryRun: true });
    expect(options.model.requests).toEqual([]);
    const { modelCalls, spent } = await learn(store, options);
    expect(Math.abs(estimate.calls - modelCalls)).toBeLessThanOrEqual(1);
    expect(estimate.cost / spent.reflector.cost).toBeGreaterThan(0.5);
    expect(estimate.cost / spent.reflector.cost).toBeLessThan(2.5);
  });

  it('stops at a cap with a usable result, and goes on under a higher one', async () => {
    const store = await storeOf([...hotels(10), ...refunds]);
    const model = reviewer({}, small);
    const first = await learn(store, { model, maxTokens: 12_000 });
    expect(first.stopped).toContain('--max-tokens');
    expect([first.read > 0, first.lessons.length > 0]).toEqual([true, true]);
    const second = await learn(store, { model });
    expect([second.stopped, first.read + second.read, second.diagnosed]).toEqual([undefined, 14, 14]);
    expect(model.prompts('read')).toHaveLength(14);
  });

  it('learns nothing from an outage', async () => {
    const store = await storeOf([hotel(0, { passed: null }), hotel(1)]);
    const report = await learn(store, { model: reviewer({ read: new Outage('overloaded', 'Down.') }) });
    expect(report).toMatchObject({ stopped: 'Down.', unknown: 1, unread: 1, lessons: [] });
    expect(await byModel(store)).toEqual([]);
  });
});

it('says that causes need a model, where there is neither one nor a key', async () => {
  expect(learnView(await learn(await storeOf(hotels(2))))).toMatch(/causes need a model.*openai:NAME/s);
});
