import { describe, expect, it } from 'vitest';
import { numbered, type Trace } from '../../../src/core/trial.js';
import { learn } from '../../../src/learn/index.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { prove } from '../../../src/prove/index.js';
import { listProofs } from '../../../src/prove/proofs.js';
import { scratchStore } from '../../support/scratch.js';
import { add, invoiceRun, obedient, runs, statuses, taught, tools } from './support.js';

describe('a proof by replay', () => {
  it('promotes the lesson that mends the step, retires those that block a right one, and leaves a useless one', async () => {
    const { store, id } = await taught();
    await store.traces.add([...runs(10, 20, false), ...runs(50, 14, true)]);
    await add(store, 'refuse', 'Refuse everything.');
    await add(store, 'wrong', 'Invoices start with BILL-.');
    await add(store, 'idle', 'Be kind.');
    const model = scriptedModel(obedient);
    const { results, modelCalls } = await prove(store, { model });

    expect(await statuses(store)).toEqual({
      [id]: 'proven',
      refuse: 'retired',
      wrong: 'retired',
      idle: 'active',
    });
    const proofOf = (lesson: string) => results.find(({ lessons }) => lessons[0]?.id === lesson)!.proof!;
    const { fixed, mistakes, moments, tokens } = proofOf(id);
    expect(mistakes).toEqual({ with: 0, without: fixed.length });
    expect(moments).toMatchObject({ failed: { pairs: fixed.length }, passed: { fixed: 0, broken: 0 } });
    expect(tokens.with).toBeGreaterThan(tokens.without);
    expect(fixed.filter((name) => /^t[0-3]$/.test(name))).toEqual([]);
    expect(proofOf('refuse').fixed).toEqual([]);
    expect(proofOf('idle')).toMatchObject({ decision: 'open', pairs: 38, needed: expect.any(Number) });
    // One control for each of the 38 moments, whatever the number of lessons.
    expect(modelCalls).toBe(38 + results.reduce((sum, { proof }) => sum + proof!.pairs, 0));
    expect(model.requests.every(({ messages }) => messages.length === 2)).toBe(true);
  });

  it('tests nothing where every mistake is a source, since passes alone could only count against a lesson', async () => {
    const store = await scratchStore();
    await store.traces.add([...runs(0, 25, false), ...runs(50, 20, true)]);
    await learn(store);
    const { results, modelCalls } = await prove(store, { model: scriptedModel([]) });
    expect([results[0]?.leftOut, results[0]?.proof, modelCalls]).toEqual([25, undefined, 0]);
  });

  it('needs no reference and no schemas, and takes only a value that the tool has accepted as a fix', async () => {
    const store = await scratchStore();
    const bare = ({ reference: _, ...trace }: Trace) => ({
      ...trace,
      trajectory: { ...trace.trajectory, tools: undefined },
    });
    await store.traces.add([...runs(0, 20, false), ...runs(50, 2, true)].map(bare));
    await add(store, 'right', 'Invoices start with INV-.');
    await add(store, 'wrong', 'Invoices start with BILL-.');
    const model = scriptedModel(obedient);
    const { results } = await prove(store, { model });
    expect(results.map(({ proof }) => proof)).toMatchObject([
      { decision: 'helps' },
      { fixed: [], unclear: 20 },
    ]);
    expect(model.requests[0]?.tools).toMatchObject([
      { name: 'send_invoice', parameters: { required: ['invoice'] } },
    ]);
  });

  it('holds a lesson to the placebo, where any advice at all would help', async () => {
    const store = await scratchStore();
    await store.traces.add(runs(0, 16, false));
    await add(store, 'idle', 'Be kind.');
    const nudged = scriptedModel(({ messages: [, asked] }) =>
      obedient({ messages: [{ role: 'user', text: asked!.text.replace('<advice>', 'INV-') }] }),
    );
    const report = await prove(store, { model: nudged });
    expect(report).toMatchObject({
      placebo: { decision: 'helps' },
      results: [{ proof: { decision: 'open', overPlacebo: { difference: 0 } } }],
    });
    expect(await statuses(store)).toEqual({ idle: 'active' });

    await store.traces.add(runs(50, 2, true));
    const decisionWith = async (placebo: boolean) =>
      (await prove(store, { model: nudged, placebo, readOnly: true })).results[0]?.proof?.decision;
    expect([await decisionWith(true), await decisionWith(false)]).toEqual(['open', 'helps']);
  });

  it('asks a named judge about steps that are only words, and hides the lesson from it', async () => {
    const store = await scratchStore();
    const chat = (at: number): Trace => {
      const steps = numbered([
        { role: 'user', text: `Complaint ${at}` },
        { role: 'assistant', text: 'Your fault.' },
      ]);
      return {
        source: { format: 'chat' },
        trajectory: { task: { input: `Complaint ${at}` }, steps, output: '' },
        verdict: { passed: false, judge: 'person' },
      };
    };
    const added = await store.traces.add(Array.from({ length: 10 }, (_, at) => chat(at)));
    await store.taxonomy.saveTypes([{ id: 'tone', name: 'Wrong tone', definition: '' }]);
    const faults = [{ step: 1, type: 'tone', reason: 'Blames the user.' }];
    await store.taxonomy.saveDiagnoses(added.map(({ id }) => ({ trajectory: id, author: 'person', faults })));
    await add(store, 'kind', 'Be kind.', { type: 'tone' });
    const model = scriptedModel(({ messages }) =>
      messages[0]!.text.includes('kind') ? 'So sorry.' : 'Your fault.',
    );
    expect((await prove(store, { model })).results).toMatchObject([{ unjudged: 10, proof: undefined }]);

    const evaluatorModel = scriptedModel(({ messages }) =>
      JSON.stringify({
        reason: 'Tone.',
        verdict: messages[1]!.text.includes('sorry') ? 'right' : 'same mistake',
      }),
    );
    const { results } = await prove(store, { model, evaluatorModel });
    expect(results[0]?.proof).toMatchObject({ decision: 'helps', mistakes: { with: 0, without: 8 } });
    expect(JSON.stringify(evaluatorModel.requests)).not.toContain('Be kind');
  });
});

describe('a proof goes stale', () => {
  const prompted = (text: string) => ({
    steps: invoiceRun(99, true).trajectory.steps.with(0, { role: 'system', text, index: 0 }),
  });
  it.each([
    [[], { model: 'scripted-2031-01-05' }],
    [['model'], { model: 'other' }],
    [['system prompt'], prompted('You are a clerk.\nBe brief.')],
    [['tools'], { tools: [{ ...tools[0]!, description: 'Posts it.' }] }],
  ])('in %j', async (stale, change) => {
    const { store } = await taught();
    await store.traces.add(runs(10, 9, false));
    const model = scriptedModel(obedient);
    await prove(store, { model });
    await new Promise((resolve) => setTimeout(resolve, 2));
    await store.traces.add([invoiceRun(99, true, change)]);
    expect(await listProofs(store)).toMatchObject([{ decision: 'helps', stale }]);
    expect((await prove(store, { model })).results.length).toBe(stale.length);
  });

  it('when its lesson gets another check', async () => {
    const { store } = await taught();
    await store.traces.add(runs(10, 9, false));
    await prove(store, { model: scriptedModel(obedient) });
    for (const lesson of await store.lessons.list())
      await store.lessons.edit(lesson, { check: { tool: tools[0].name, stopWhen: 'size(calls) > 9' } });
    expect(await listProofs(store)).toMatchObject([{ stale: ['words'] }]);
  });
});
