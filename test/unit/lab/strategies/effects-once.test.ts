import { describe, expect, it } from 'vitest';
import { react } from '../../../../src/lab/actors/react.js';
import { retry } from '../../../../src/lab/strategies/retry.js';
import { sampledRetries } from '../../../../src/lab/strategies/sampled-retries.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';

const task = { input: 'Refund order 7.' };

/** Each trial refunds the next of the amounts, and fails. */
function shop(effect, ...amounts: number[]) {
  const paid: number[] = [];
  const run = ({ amount }) => {
    if (amount < 0) throw new Error('Too little.');
    return `Receipt ${paid.push(amount)}`;
  };
  const scene = { tools: [{ name: 'refund', description: '', parameters: {}, effect, run }] };
  const model = scriptedModel(
    amounts.flatMap((amount) => [{ calls: [{ name: 'refund', arguments: { amount } }] }, 'Done.']),
  );
  const parts = { actor: react({ model }), evaluator: () => false, maxTrials: amounts.length };
  return { paid, scene, model, parts, fresh: { ...parts, environment: () => scene } };
}
const results = ({ trials }) => trials.map(({ trajectory }) => trajectory.steps.at(-2).text);

describe('a retry', () => {
  it('refunds once, whether it asks for the same sum or another, and is told so', async () => {
    const { paid, fresh, model } = shop('external', -1, 5, 5, 500);
    expect(results(await retry(fresh)(task))).toEqual([
      'Error: Too little.',
      'Receipt 1',
      'Receipt 1',
      'Error: An earlier attempt made refund({"amount":5}), which stands. refund is not run again.',
    ]);
    expect(paid).toEqual([5]);
    expect(model.requests.map(({ messages }) => messages[0]!.text.includes('not undone')).indexOf(true)).toBe(
      4,
    );
  });

  it('repeats a write only in a scene that was reset, and a read anywhere', async () => {
    const [reset, kept, read] = [shop('write', 5, 5), shop('write', 5, 5), shop('read', 5, 5)];
    await retry(reset.fresh)(task);
    for (const { parts, scene } of [kept, read]) await retry(parts)(task, { scene });
    expect([reset.paid, kept.paid, read.paid]).toEqual([[5, 5], [5], [5, 5]]);
  });

  it('repeats what the user allows, and holds nothing against another task', async () => {
    const [all, some, two] = [shop('external', 5, 5), shop('external', 5, 9, 2), shop('external', 5, 5)];
    await retry({ ...all.fresh, repeatEffects: true })(task);
    const isLess = (call, [first]) => call.arguments.amount < first.arguments.amount;
    await retry({ ...some.fresh, repeatEffects: isLess })(task);
    const solve = retry({ ...two.fresh, maxTrials: 1 });
    await solve(task).then(() => solve(task));
    expect([all.paid, some.paid, two.paid]).toEqual([
      [5, 5],
      [5, 2],
      [5, 5],
    ]);
  });

  it('is as careful inside another loop, whichever of them opens the scene', async () => {
    const [inner, outer, writes] = (['external', 'external', 'write'] as const).map((effect) =>
      shop(effect, 5, 6, 7, 8),
    );
    await retry({ ...inner!.parts, actor: retry({ ...inner!.fresh, maxTrials: 2 }), maxTrials: 2 })(task);
    for (const { parts, fresh } of [outer!, writes!])
      await retry({ ...fresh, actor: retry({ ...parts, maxTrials: 2 }), maxTrials: 2 })(task);
    expect([inner!.paid, outer!.paid, writes!.paid]).toEqual([[5], [5], [5, 7]]);
  });

  it('does not start again a call that is still running', async () => {
    let started = 0;
    const tools = [{ name: 'refund', effect: 'external', run: () => new Promise(() => started++) }];
    const actor = (_, context) => void context.scene.tools[0].run({}, context);
    await retry({ actor, evaluator: () => false, environment: () => ({ tools }) as never })(task);
    expect(started).toBe(1);
  });

  it('is as careful when reflections are sampled', async () => {
    const { paid, fresh } = shop('external', 5, 6, 7);
    let count = 0;
    const { trials } = await sampledRetries({ ...fresh, reflector: async () => ({ text: `${count++}` }) })(
      task,
    );
    expect([trials.length, paid]).toEqual([3, [5]]);
  });

  it('is not made for an agent with side effects of its own, unless allowed', async () => {
    const parts = { actor: () => 'Paid.', evaluator: () => false, sideEffects: true };
    expect((await retry(parts)(task)).trials).toHaveLength(1);
    expect((await retry({ ...parts, repeatEffects: true })(task)).trials).toHaveLength(3);
  });
});
