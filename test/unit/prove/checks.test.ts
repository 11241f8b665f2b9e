import { describe, expect, it } from 'vitest';
import { checked } from '../../../src/attach/watch/checked.js';
import { watched } from '../../../src/attach/watch/watched.js';
import { toContext } from '../../../src/core/context.js';
import { toScope } from '../../../src/core/scope.js';
import { react } from '../../../src/lab/actors/react.js';
import { sharingFirstAttempt } from '../../../src/lab/measures/first-attempt.js';
import { methodNamed } from '../../../src/lab/methods/index.js';
import { run as runTasks } from '../../../src/lab/run/index.js';
import { journalledAgent } from '../../../src/lab/run/journalled-work.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { prove } from '../../../src/prove/index.js';
import { collect } from '../../support/scratch.js';
import { lab, questions } from '../lab/compare/support.js';
import { add, runs, taught, tools } from './support.js';

const rule = 'Give the other answer.';
const check = { stopWhen: "reply == 'wrong'" };

/** Errs at first whatever it is told, so only a check can help it. */
const hasty = () =>
  scriptedModel(({ messages }) =>
    messages.some(({ text }) => text.includes('You were about to')) ? 'right' : 'wrong',
  );

describe('checks around our own actors', () => {
  it('run in `run`, with their lesson left out of the advice', async () => {
    const { store, tasks } = await lab({ tasks: questions(1), agent: react({ model: hasty() }) });
    await add(store, 'other', rule, { check, cues: ['question'] });
    await runTasks(store, { tasks, method: 'single', trials: 1, recall: 'lessons' }, toScope());
    const [run] = await collect(store.traces.read());
    expect(run?.trajectory).toMatchObject({
      output: 'right',
      steps: [{ text: 'Question 1' }, { text: 'right' }],
    });
    expect(await store.lessons.exposures(run!.id)).toMatchObject([{ lesson: 'other', shown: true }]);
  });

  it('leave the lesson in the advice of an agent that makes its own model calls', async () => {
    const { store, tasks } = await lab({ tasks: questions(1), agent: (_, { advice }) => advice });
    await add(store, 'other', rule, { check, always: false, cues: ['question'] });
    await runTasks(store, { tasks, method: 'single', trials: 1, recall: 'lessons' }, toScope());
    expect((await collect(store.traces.read()))[0]?.trajectory.output).toContain(rule);
  });

  it('are all that the method `checks` draws on', async () => {
    const { store } = await lab({});
    await add(store, 'prose', 'Think.', { always: true });
    await add(store, 'other', rule, { check });
    const advised = await methodNamed('checks').learning?.advise(
      { input: 'Question 1' },
      { store } as never,
      toScope(),
    );
    expect(advised).toMatchObject({ advice: '', checks: [{ id: 'other' }] });
  });

  it("are not passed over for another method's first attempt in a comparison", async () => {
    const { store, tasks } = await lab({});
    const lesson = await add(store, 'other', rule, { check });
    const { journal } = await store.jobs.open('compare', {}, {});
    const agent = journalledAgent(react({ model: hasty() }), journal, {});
    const { actor } = sharingFirstAttempt(
      { problem: { task: { input: tasks } } as never, actor: agent, ownAgent: true },
      journal,
    );
    const outputOf = async (own, method: string) =>
      (await own({ input: 'Question 1' }, toContext({ path: [method, 'trial:1'] }))).output;
    expect(await outputOf(actor, 'method:single')).toBe('wrong');
    expect(await outputOf(checked(actor, [lesson]), 'method:checks')).toBe('right');
  });

  it('work beside a guard', async () => {
    const { store } = await lab({});
    const lesson = await add(store, 'prefix', rule, {
      check: { tool: 'send_invoice', stopWhen: "args.invoice == '1'" },
    });
    const model = scriptedModel(({ messages }) => {
      if (messages.some(({ role }) => role === 'tool')) return 'Sent.';
      const invoice = messages.some(({ text }) => text.includes(rule)) ? 'INV-1' : '1';
      return { calls: [{ name: 'send_invoice', arguments: { invoice } }] };
    });
    const sent: unknown[] = [];
    const scene = { tools: [{ ...tools[0]!, run: (input) => `${sent.push(input)}` }] };
    const actor = watched(checked(react({ model }), [lesson]), { guards: { send_invoice: 'second-look' } });
    const { interventions } = await actor({ input: 'Send 1.' }, toContext({ scene } as never));
    expect(sent).toEqual([{ invoice: 'INV-1' }]);
    expect(interventions?.map(({ cause }) => cause).sort()).toEqual(['check', 'second-look']);
  });
});

describe('a proof of a check', () => {
  it('on tasks runs it on one side only, whatever its cues', async () => {
    const { store, tasks } = await lab({ tasks: questions(30), agent: react({ model: hasty() }) });
    await add(store, 'other', rule, { check, cues: ['unrelated'] });
    const { results } = await prove(store, { tasks });
    expect(results[0]?.proof).toMatchObject({ decision: 'helps', passed: { without: 0 } });
  });

  it('by replay judges the step that follows the stop', async () => {
    const { store, type } = await taught();
    await store.traces.add(runs(10, 9, false));
    await add(store, 'prefix', rule, {
      type,
      check: { tool: 'send_invoice', stopWhen: "!args.invoice.startsWith('INV-')" },
    });
    const model = scriptedModel(({ messages }) => {
      const text = messages.at(-1)!.text;
      const invoice = `${text.includes('You were about to') ? 'INV-' : ''}${/(\d+)\.$/.exec(text)?.[1]}`;
      return { calls: [{ name: 'send_invoice', arguments: { invoice } }] };
    });
    const { proof } = (await prove(store, { model, lessons: ['prefix'] })).results[0]!;
    expect(proof?.pairs).toBeGreaterThan(0);
    expect(proof?.passed).toEqual({ with: proof?.pairs, without: 0 });
  });
});
