import { describe, expect, it } from 'vitest';
import { Outage } from '../../../src/core/errors.js';
import { learn } from '../../../src/learn/index.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { prove } from '../../../src/prove/index.js';
import { rewriteLesson } from '../../../src/prove/rewrite-lesson.js';
import { lab, questions } from '../lab/compare/support.js';
import { add, obedient, runs, statuses, taught } from './support.js';

const numberIn = (text: string) => Number(/\d+/.exec(text)?.[0]);

async function withAgent(count: number, passes: (number: number, advice: string) => boolean) {
  const seen: { id: string; advice: string }[] = [];
  const agent = ({ id }, { advice }) =>
    seen.push({ id, advice }) && passes(numberIn(id), advice) ? 'right' : 'wrong';
  return { ...(await lab({ tasks: questions(count), agent })), seen };
}

describe('a proof on tasks', () => {
  it('stops each lesson when it is settled, shares the control, and spares a pinned lesson', async () => {
    const { store, tasks, seen } = await withAgent(
      40,
      (number, advice) => advice.includes('Good') || (!advice.includes('Bad') && number % 2 === 0),
    );
    for (const [id, rule] of [
      ['good', 'Good'],
      ['bad', 'Bad'],
      ['idle', 'Idle'],
    ] as const)
      await add(store, id, rule);
    await add(store, 'pinned', 'Bad too', { pinned: true });
    const { results } = await prove(store, { tasks });
    expect(await statuses(store)).toEqual({
      good: 'proven',
      bad: 'retired',
      idle: 'active',
      pinned: 'active',
    });
    const [bad, good, idle] = results.map(({ proof }) => proof!);
    expect([bad!.pairs < 30, good!.pairs < 30, idle!.pairs]).toEqual([true, true, 40]);
    expect(good!.fixed.every((name) => numberIn(name) % 2 === 1) && good!.lift.low > 0).toBe(true);
    expect(seen.filter(({ advice }) => !advice)).toHaveLength(40);
    expect(await store.traces.count()).toEqual({ passed: 0, failed: 0, unknown: 0 });
  });

  it('leaves out the tasks that a lesson came from, whatever their ids, case and spacing', async () => {
    const { store, id } = await taught();
    const inputs: string[] = [];
    const rows = ['send  INVOICE 1001.', 'Send invoice 1002.', 'Send invoice 2000.'].map((input) => ({
      input,
      expected: 'x',
    }));
    const { tasks } = await lab({ tasks: rows, agent: ({ input }) => `${inputs.push(input)}` });
    const { results } = await prove(store, { tasks, lessons: [id.slice(0, 4)] });
    expect([results[0]?.leftOut, inputs]).toEqual([2, ['Send invoice 2000.', 'Send invoice 2000.']]);
  });

  it('takes up a lesson that only a replay has proved', async () => {
    const { store, id } = await taught();
    await store.traces.add(runs(10, 9, false));
    await prove(store, { model: scriptedModel(obedient) });
    const { tasks } = await lab({
      tasks: [{ input: 'Send invoice 2000.', expected: 'x' }],
      agent: () => 'x',
    });
    expect((await prove(store, { tasks })).results).toMatchObject([
      { lessons: [{ id, was: 'proven' }], proof: { pairs: 1 } },
    ]);
  });

  it('does not promote "never cancel" where it raises the mean by breaking the tasks that need it', async () => {
    const needsAction = (id: string) => numberIn(id) % 8 === 0;
    const problems = questions(64).map(({ id, input }) => ({
      task: { id, input },
      reference: { calls: needsAction(id) ? [{ name: 'cancel', arguments: {} }] : [] },
      check: async ({ output }) => ({
        passed: (output === 'cancelled') === needsAction(id),
        judge: 'oracle',
      }),
    }));
    const benchmark = { name: 'air', splits: ['test'], problems: async () => problems };
    const { store, tasks } = await lab({
      benchmark,
      agent: (_, { advice }) => (advice ? 'no' : 'cancelled'),
    });
    await add(store, 'never', 'Never cancel.');
    const { proof } = (await prove(store, { tasks })).results[0]!;
    expect(proof).toMatchObject({
      decision: 'open',
      lift: { difference: 0.75 },
      needs: { action: { fixed: 0, broken: 8 }, refusal: { fixed: 56 } },
    });
    expect(proof?.held).toMatch(/action/);
  });

  it('tests a set as one, and changes no status', async () => {
    const { store, tasks } = await withAgent(
      20,
      (_, advice) => advice.includes('Left') && advice.includes('Right'),
    );
    await add(store, 'a', 'Left');
    await add(store, 'b', 'Right');
    expect((await prove(store, { tasks, together: true })).results).toMatchObject([
      { proof: { decision: 'helps' } },
    ]);
    expect(await statuses(store)).toEqual({ a: 'active', b: 'active' });
  });

  it('takes no outage for a failure, and resumes without paying twice', async () => {
    const { store, tasks } = await lab({ tasks: questions(20) });
    await add(store, 'good', 'Good');
    let left = 5;
    const model = scriptedModel(({ messages }) =>
      left-- <= 0
        ? new Outage('quota', 'No credit.')
        : messages[0]!.text.includes('Good')
          ? 'right'
          : 'wrong',
    );
    const stopped = await prove(store, { tasks, model, concurrency: 1 });
    expect(stopped).toMatchObject({
      stopped: 'No credit.',
      results: [{ proof: { pairs: 2, broken: [], decision: 'open' } }],
    });
    left = 99;
    expect(await prove(store, { tasks, model })).toMatchObject({
      job: stopped.job,
      errors: 0,
      modelCalls: 11,
    });
    expect(await store.proofs.list()).toMatchObject([{ decision: 'helps', pairs: 8 }]);
  });
});

describe('a rewrite', () => {
  it('reads the broken tasks, is tried on none that the failed proof used, and survives learn', async () => {
    const { store, id } = await taught();
    const rows = Array.from({ length: 40 }, (_, at) => ({
      id: `q${at}`,
      input: `Send invoice ${5000 + at}.`,
      expected: 'right',
    }));
    const seen: string[] = [];
    const agent = (task, { advice }) => (seen.push(task.id) && advice ? 'wrong' : 'right');
    const { tasks } = await lab({ tasks: rows, agent });
    const writer = (rule: string) =>
      scriptedModel(() => JSON.stringify({ misled: 'Too wide.', when: 'When it has no prefix', rule }));
    await expect(rewriteLesson(store, id, { model: writer('x') })).rejects.toThrow(/no test has found any/);
    await prove(store, { tasks });
    const before = new Set(seen.splice(0));

    await expect(
      rewriteLesson(store, id, { model: writer(`Skip ${5000 + numberIn([...before][0]!)}.`) }),
    ).rejects.toThrow(/identifier/);
    const model = writer('add INV-.');
    expect(await rewriteLesson(store, id, { model })).toMatchObject({
      version: 3,
      status: 'candidate',
      when: 'it has no prefix',
    });
    expect(model.requests[0]?.messages[1]?.text).toMatch(
      /Right, without the lesson: right\nWrong, with the lesson: wrong/,
    );
    await learn(store);
    const { results } = await prove(store, { tasks });
    expect(results[0]).toMatchObject({
      leftOut: before.size,
      lessons: [{ text: 'When it has no prefix: add INV-.' }],
    });
    expect([seen.length, seen.filter((one) => before.has(one))]).toEqual([16, []]);
  });
});
