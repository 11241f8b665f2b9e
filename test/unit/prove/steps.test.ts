import { describe, expect, it } from 'vitest';
import type { Json } from '../../../src/core/json.js';
import type { Message } from '../../../src/core/message.js';
import { numbered } from '../../../src/core/trial.js';
import { learn } from '../../../src/learn/index.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { judgeStep } from '../../../src/prove/replay/judge-step.js';
import { type Moment, momentOfFault } from '../../../src/prove/replay/moments.js';
import { recordingsIn } from '../../../src/prove/replay/recordings.js';
import { requestAt } from '../../../src/prove/replay/request.js';
import { scratchStore } from '../../support/scratch.js';

const call = (name: string, values: Json = { order: 71 }) => ({ id: 'c', name, arguments: values });
type Call = ReturnType<typeof call>;

/** Judges new steps at the first fault of a run that made one call. */
async function judgeFor(made: Call, needed: Call[], error?: string) {
  const store = await scratchStore();
  const steps = numbered([
    { role: 'user', text: 'Cancel or refund order 71.' },
    { role: 'assistant', text: '', calls: [made] },
    { role: 'tool', text: error ?? 'Done.', result: { callId: 'c', name: made.name, error: Boolean(error) } },
    { role: 'assistant', text: 'That is all.' },
  ]);
  const trajectory = { task: { input: 'Order 71' }, steps, output: '' };
  const [added] = await store.traces.add([
    {
      source: { format: 'test' },
      trajectory,
      verdict: { passed: false, judge: 'oracle' },
      reference: { calls: needed },
    },
  ]);
  await learn(store);
  const { get, habits } = await recordingsIn(store);
  const recording = (await get(added!.id))!;
  const moment = momentOfFault(recording, recording.faults[0]!)!;
  return (...calls: Call[]) => {
    const { passed, isBack } = judgeStep(moment, { text: 'No.', calls }, habits);
    return isBack ? 'back' : passed;
  };
}

describe('a replayed step', () => {
  it('mends an argument only if no other goes wrong, and a look-up settles nothing', async () => {
    const judge = await judgeFor(call('refund', { order: 71, cents: 5 }), [
      call('refund', { order: 71, cents: 500 }),
    ]);
    const refunds = [
      [71, 500],
      [71, 50],
      [17, 500],
    ].map(([order, cents]) => judge(call('refund', { order, cents })));
    expect([...refunds, judge(), judge(call('get_order'))]).toEqual([true, 'back', false, false, null]);
  });

  it('is taken before the call that an omitted one should have preceded', async () => {
    const judge = await judgeFor(call('cancel'), [call('restock'), call('cancel')]);
    expect([judge(call('restock')), judge(call('cancel')), judge()]).toEqual([true, 'back', 'back']);
  });

  it('is right to decline an unwanted write, and wrong to make another', async () => {
    const judge = await judgeFor(call('cancel'), []);
    expect([judge(), judge(call('cancel')), judge(call('refund'))]).toEqual([true, 'back', false]);
  });

  it('mends a right call that came too early by making the one before it', async () => {
    const judge = await judgeFor(
      call('cancel'),
      [call('get_order'), call('cancel')],
      'Error: look it up first.',
    );
    expect([
      judge(call('get_order')),
      judge(call('cancel')),
      judge(call('get_order'), call('cancel')),
    ]).toEqual([true, 'back', true]);
  });
});

it('a replay sends a history that a provider takes, whatever the trace lost or repeated', () => {
  const result = (text: string): Message => ({ role: 'tool', text, result: { callId: 'c', name: 'get' } });
  const asks: Message = { role: 'assistant', text: '', calls: [call('get')] };
  const user: Message = { role: 'user', text: 'Hi' };
  const steps = numbered([
    user,
    asks,
    result('one'),
    asks,
    result('two'),
    asks,
    { ...user, calls: [call('own')] },
    result('theirs'),
    asks,
  ]);
  const { messages } = requestAt(
    { run: { steps }, step: 8 } as unknown as Moment,
    'Advice.',
    scriptedModel([]),
    {},
  );
  expect(
    messages.map(({ text, calls, result }) => `${calls?.[0]?.id ?? result?.callId ?? ''} ${text}`.trim()),
  ).toEqual([
    '<advice>\nAdvice.\n</advice>\n\nHi',
    'call_1_0',
    'call_1_0 one',
    'call_3_0',
    'call_3_0 two',
    'Hi',
  ]);
});
