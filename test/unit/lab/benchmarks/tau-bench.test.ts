import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Outage } from '../../../../src/core/errors.js';
import type { ModelRequest } from '../../../../src/core/model.js';
import { toScope } from '../../../../src/core/scope.js';
import { valueOfExpression } from '../../../../src/lab/benchmarks/tau-bench/arithmetic.js';
import { retail } from '../../../../src/lab/benchmarks/tau-bench/retail/index.js';
import { openSession } from '../../../../src/lab/benchmarks/tau-bench/session.js';
import { compare } from '../../../../src/lab/compare/index.js';
import { inputKey } from '../../../../src/lab/measures/split.js';
import { run } from '../../../../src/lab/run/index.js';
import { score } from '../../../../src/lab/score/index.js';
import { type ScriptedReply, scriptedModel } from '../../../../src/platform/models/scripted.js';
import { collect, scratchStore } from '../../../support/scratch.js';
import { folderOf } from './fixtures/folder.js';
import { cancel, records, shopFolder } from './fixtures/shop.js';

const transfer = { name: 'transfer_to_human_agents', arguments: { summary: 'Stuck.' } };
const turnOf = ({ messages }: ModelRequest) => messages.filter(({ role }) => role === 'assistant').length;
const agent = (turns: ScriptedReply[]) =>
  scriptedModel((request) => turns[turnOf(request)] ?? 'And?', { name: 'agent' });
const caller = (lines: string[]) =>
  scriptedModel((request) => lines[turnOf(request)] ?? 'Go on.', { name: 'caller' });
const brief = ['Please cancel my cups.', 'Thanks. ###STOP###'];

const oneRun = () =>
  ({
    tasks: 'tau-retail',
    data: shopFolder(),
    limit: 1,
    method: 'single',
    trials: 1,
    recall: 'none',
  }) as const;

async function converse(turns: ScriptedReply[], lines = brief) {
  const [store, actorModel, userModel] = [await scratchStore(), agent(turns), caller(lines)];
  const settings = oneRun();
  await run(store, { ...settings, actorModel, userModel }, toScope());
  const [trace] = await collect(store.traces.read());
  return { ...trace, actorModel, userModel };
}

describe('a conversation', () => {
  it('passes on the right records and words, and keeps each side to what it may see', async () => {
    const { verdict, trajectory, actorModel, userModel } = await converse([
      { text: 'Aside', calls: [cancel] },
      'You get 1,010 cents.',
    ]);
    expect(verdict?.passed).toBe(true);
    expect(trajectory?.task.input).toBe(brief[0]);
    expect(inputKey(trajectory?.task ?? { input: '' })).toBe(inputKey({ input: 'Serve retail customer 0.' }));
    expect(actorModel.requests[0]?.tools).toHaveLength(16);
    expect(JSON.stringify([actorModel.requests, trajectory])).not.toContain('SECRET');
    expect(userModel.requests[1]?.messages[0]?.text).toContain('you want to cancel, and to hear the refund.');
    expect(JSON.stringify(userModel.requests)).not.toMatch(/Aside|Be kind|cancel_pending/);
  });

  it.each<[string, ScriptedReply[], string[], RegExp]>([
    ['no write', ['1010'], brief, /^The records[^.]*\.$/],
    [
      'words beside a call',
      [{ text: '1010', calls: [cancel] }, 'Done.'],
      brief,
      /^The customer was not told[^.]*\.$/,
    ],
    [
      'a second call in one message',
      [{ calls: [{ name: 'think', arguments: { thought: '' } }, cancel] }, '1010'],
      brief,
      /^The records/,
    ],
    ['a customer who never leaves', [{ calls: [cancel] }, '1010'], ['Hello.'], /^The conversation[^.]*\.$/],
    [
      'a farewell after turn 31',
      [{ calls: [cancel] }, '1010'],
      [...Array(30).fill('And?'), '###STOP###'],
      /within 30 turns/,
    ],
  ])('fails for %s', async (_, turns, lines, feedback) => {
    expect((await converse(turns, lines)).verdict).toMatchObject({
      passed: false,
      feedback: expect.stringMatching(feedback),
    });
  });

  it('ends at a transfer, with no further call', async () => {
    const { verdict, trajectory, actorModel } = await converse(
      ['1010', { calls: [cancel] }, { calls: [transfer] }],
      ['Hi.'],
    );
    expect([verdict?.passed, trajectory?.ending, trajectory?.steps.at(-1)?.role]).toEqual([
      true,
      'finished',
      'tool',
    ]);
    expect(actorModel.requests).toHaveLength(3);
  });

  it('gives no verdict when the customer is out, and resumes with the database restored', async () => {
    const store = await scratchStore();
    const actorModel = agent([{ calls: [cancel] }, '1010']);
    const userModel = scriptedModel([brief[0] ?? '', new Outage('quota', 'Out.'), '###STOP###']);
    const settings = { ...oneRun(), actorModel, userModel };
    expect(await run(store, settings, toScope())).toMatchObject({ errors: 1, passed: 0 });
    expect(await run(store, settings, toScope())).toMatchObject({ errors: 0, passed: 1, modelCalls: 1 });
  });
});

it('shares the first conversation among methods, retries on a fresh database, and gives pass^k', async () => {
  const userModel = caller(brief);
  const actorModel = scriptedModel((request) => {
    if (turnOf(request) === 0) return { calls: [cancel] };
    return JSON.stringify(request).includes('<advice>') && !request.messages.at(-1)?.result?.error
      ? '1010'
      : 'Done.';
  });
  const models = { actorModel, userModel, reflectorModel: scriptedModel(() => 'I will name the refund.') };
  const settings = { tasks: 'tau-retail', data: shopFolder(), limit: 1, trials: 2, repeats: 2, ...models };
  const { methods } = await compare(
    await scratchStore(),
    { ...settings, methods: ['single', 'reflexion'] },
    toScope(),
  );
  expect(methods.map(({ passK }) => passK?.map(({ all }) => all))).toEqual([
    [0, 0],
    [1, 1],
  ]);
  expect(userModel.requests).toHaveLength(2 * 3);
});

describe('score', () => {
  const called = ({ name, arguments: input }: { name: string; arguments: object }) => ({
    role: 'assistant',
    tool_calls: [{ id: 'c', type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  });
  const [hello, said, bye] = [
    ['user', 'Hi'],
    ['assistant', '1010'],
    ['user', '###STOP###'],
  ].map(([role, content]) => ({ role, content }));
  const scored = (runs: object[], split?: string) =>
    score(
      {
        benchmark: 'tau-retail',
        data: shopFolder(),
        split,
        files: [`${folderOf({ 'runs.json': runs })}/runs.json`],
      },
      toScope(),
    );

  it('replays the calls, and believes no recorded reward or result', async () => {
    const lie = { role: 'tool', tool_call_id: 'c', content: 'Error: no' };
    const { results } = await scored([
      { task_id: 0, reward: 0, traj: [hello, called(cancel), lie, said, bye] },
      { task_id: 0, reward: 1, traj: [hello, said, bye, called(cancel)] },
      { task_id: 0, reward: 1, traj: [hello, called(cancel), said] },
      { task_id: 1, reward: 1, traj: [], info: { error: 'It crashed.' } },
      { task_id: 1, traj: [hello, called(transfer)] },
    ]);
    expect(results.map(({ passed }) => passed)).toEqual([true, false, false, false, true]);
  });

  it('names a run of another domain or split', async () => {
    const info = { task: { user_id: 'bo', actions: [] } };
    await expect(scored([{ task_id: 0, traj: [], info }])).rejects.toThrow(
      /runs.json:2 is a run of another domain/,
    );
    await expect(scored([{ task_id: 7, traj: [] }], 'train')).rejects.toThrow(
      /train split of retail has 2 tasks/,
    );
  });
});

describe('the shop', () => {
  const swap = (order_id: string, id: string, item_ids = ['red']) => ({
    order_id,
    item_ids,
    new_item_ids: [id],
    payment_method_id: 'gift',
  });

  it.each<[string, object, RegExp]>([
    ['modify_pending_order_items', swap('open', 'gold'), /balance/],
    ['modify_pending_order_items', swap('open', 'grey'), /no available variant/],
    ['modify_pending_order_items', swap('open', 'blue', ['red', 'red']), /not that many/],
    ['exchange_delivered_order_items', swap('open', 'blue'), /only on a delivered/],
    [
      'return_delivered_order_items',
      { order_id: 'done', item_ids: ['red'], payment_method_id: 'card' },
      /original/,
    ],
    ['modify_pending_order_payment', { order_id: 'open', payment_method_id: 'constructor' }, /not found/],
    ['cancel_pending_order', { ...cancel.arguments, note: 'x' }, /note/],
    ['cancel_pending_order', { order_id: '__proto__', reason: '' }, /not found/],
  ])('rejects %s(%j), and changes nothing', (name, input, complaint) => {
    const session = openSession(retail, records);
    expect(() => session.call(name, { ...input })).toThrow(complaint);
    expect(session.outcome().changes).toEqual({});
  });

  it('moves a payment, and refunds the gift card to the cent', () => {
    const session = openSession(retail, records);
    session.call('modify_pending_order_payment', { order_id: 'open', payment_method_id: 'card' });
    expect(session.outcome().changes).toMatchObject({
      'users/ada': { payment_methods: { gift: { balance: 12.3 } } },
      'orders/open': {
        payment_history: [
          {},
          { transaction_type: 'payment', payment_method_id: 'card' },
          { transaction_type: 'refund', payment_method_id: 'gift' },
        ],
      },
    });
    expect(records.users.ada.payment_methods.gift.balance).toBe(2.2);
  });

  it('calculates as Python does, and runs no code', () => {
    expect(['2 + 3 * 4', '-2 ** 2', '7 // 2 - .5', '2 ** -1', '8 / 2 / 2'].map(valueOfExpression)).toEqual([
      14, -4, 2.5, 0.5, 2,
    ]);
    for (const bad of ['', '1 +', '(1', '1 2', '1 / 0', 'process.exit()'])
      expect(() => valueOfExpression(bad)).toThrow(/expression/);
    const small = fc.integer({ min: -99, max: 99 });
    fc.assert(
      fc.property(
        small,
        small,
        small,
        (a, b, c) => valueOfExpression(`${a} - (${b} + ${c})*${a}`) === a - (b + c) * a,
      ),
    );
  });
});
