import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compareText } from '../../../../src/cli/views/compare/index.js';
import { toScope } from '../../../../src/core/scope.js';
import { direct } from '../../../../src/lab/actors/direct.js';
import { run } from '../../../../src/lab/run/index.js';
import { reflexion } from '../../../../src/lab/strategies/reflexion.js';
import { constitutional } from '../../../../src/lab/strategies/revise/constitutional.js';
import { chainOfVerification } from '../../../../src/lab/strategies/revise/cove.js';
import { critic } from '../../../../src/lab/strategies/revise/critic.js';
import { multiAgent, panelReflector } from '../../../../src/lab/strategies/revise/panel.js';
import { verdictIn } from '../../../../src/lab/strategies/revise/revising.js';
import { selfRefine } from '../../../../src/lab/strategies/revise/self-refine.js';
import { sandboxTool, searchTool } from '../../../../src/lab/strategies/revise/tools.js';
import { exportTrainingData } from '../../../../src/lab/train/data.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { javascript } from '../../../../src/platform/sandbox/javascript.js';
import { scratch } from '../../../support/scratch.js';
import { actorModel, lab, questions } from '../compare/support.js';

const task = { input: 'How far is it?' };
const all = (request) => request.messages.map(({ text }) => text).join('\n');
const isRevision = (request) => request.messages.some(({ role }) => role === 'assistant');
function drafting() {
  const writer = scriptedModel(() => `Draft ${writer.requests.length}`);
  return { writer, actor: direct({ model: writer }) };
}

it.each([
  ['Fine.\n**Verdict:** Good.', true],
  ['It is not good. Verdict: revise', false],
  ['You would say "Verdict: good". Verdict: revise', false],
  ['It is good.', false],
])('reads the stop signal in %j', (critique, passed) => expect(verdictIn(critique).passed).toBe(passed));

it('keeps feedback in any script that follows the verdict', () => {
  expect(verdictIn('**Verdict: revise**\nНеверная сумма.').feedback).toBe('Неверная сумма.');
  expect(verdictIn('Verdict: revise. -5 is the sum.').feedback).toBe('-5 is the sum.');
});

it.each(['self-refine', 'cove'])('%s reports no agreement of a check that it never used', async (method) => {
  const { tasks, store } = await lab({ tasks: questions(2) });
  const models = { model: actorModel(() => 'right'), reflectorModel: scriptedModel(() => 'Verdict: good') };
  const report = await run(store, { tasks, method, trials: 2, recall: 'none', ...models }, toScope());
  expect([report.results.map(({ passed }) => passed), report.agreement]).toEqual([[true, true], undefined]);
});

it("does not show a method's approval of its own draft as a check", async () => {
  const { run } = await lab({ tasks: questions(2) });
  const models = { model: actorModel(() => 'wrong'), reflectorModel: scriptedModel(() => 'Verdict: good') };
  const text = compareText(await run({ methods: ['retry', 'self-refine'], ...models }));
  expect(text).not.toContain('last check');
  expect(text).toMatch(/opinion of its last draft.*\n.*\n +self-refine +0\.00 \(0\) +– \(0\) +1\.00 \(2\)/);
});

describe('self-refine', () => {
  it('shows all earlier drafts and feedback to both sides, and stops at its signal', async () => {
    const { writer, actor } = drafting();
    const model = scriptedModel([
      'Too short.\nVerdict: revise',
      'Too long.\nVerdict: revise',
      'Verdict: good',
    ]);
    const { output, verdict } = await selfRefine({ actor, model, maxTrials: 9 })(task);
    expect([output, verdict.passed]).toEqual(['Draft 3', true]);
    for (const request of [writer.requests[2], model.requests[2]])
      expect(all(request)).toMatch(/Draft 1.*Too short.*Draft 2.*Too long/s);
  });

  it('gives our actors a plain draft as their own turn, and any other agent as advice', async () => {
    const { writer, actor } = drafting();
    const model = scriptedModel(() => 'Too short.\nVerdict: revise');
    const { trials } = await selfRefine({ actor, model, maxTrials: 2 })(task, { advice: 'Use miles.' });
    expect(writer.requests[1].messages).toMatchObject([
      writer.requests[0].messages[0],
      { role: 'assistant', text: 'Draft 1' },
      { role: 'user', text: expect.stringContaining('Too short.') },
    ]);
    expect(trials[1].trajectory.steps.map(({ role }) => role)).toEqual(['user', 'assistant']);
    const own = (_, { advice }) => advice || 'Draft 1';
    expect((await selfRefine({ actor: own, model, maxTrials: 2 })(task)).output).toMatch(
      /Draft 1.*Too short/s,
    );
  });

  it('is graded by a check that it never sees, so that the harm it does shows', async () => {
    const { run } = await lab({ tasks: questions(2) });
    const reflectorModel = scriptedModel(() => 'Think again.\nVerdict: revise');
    const model = actorModel((request) => (isRevision(request) ? 'wrong' : 'right'));
    const { methods } = await run({ methods: ['single', 'self-refine'], model, reflectorModel });
    expect(methods[1]!.byTrial.map(({ passed }) => passed)).toEqual([2, 0]);
    expect([methods[1]!.oracle, reflectorModel.requests.length]).toEqual([false, 2]);
  });
});

describe('critic', () => {
  const running = { calls: [{ name: 'run_code', arguments: { code: 'console.log(6 * 7)' } }] };

  it("revises by what the sandbox showed, and may use a fresh scene's tools but no external one", async () => {
    const { writer, actor } = drafting();
    const model = scriptedModel([running, 'The sum is off.\nVerdict: revise']);
    const tools = (['read', 'external'] as const).map((effect) => ({
      name: effect,
      effect,
      description: '',
      parameters: {},
      run() {},
    }));
    await critic({
      actor,
      model,
      maxTrials: 2,
      tools: [sandboxTool(javascript, 'JavaScript')],
      environment: () => ({ tools }),
    })(task);
    expect(all(writer.requests[1])).toMatch(/The sum is off.*gave: 42/s);
    expect(model.requests[0]!.tools!.map(({ name }) => name)).toEqual(['read', 'run_code']);
  });

  it('keeps the draft when no tool backs the critique, or after two rounds that changed nothing', async () => {
    const unbacked = await critic({ ...drafting(), model: scriptedModel(['Wrong.\nVerdict: revise']) })(task);
    expect([unbacked.output, unbacked.verdict.passed]).toEqual(['Draft 1', null]);
    const model = scriptedModel(({ messages }) => (messages.length > 2 ? 'Verdict: revise' : running));
    expect((await critic({ actor: () => 'Same', model, maxTrials: 9 })(task)).trials).toHaveLength(3);
  });

  it('searches documents by their rarer words', () => {
    const text = 'The ferry runs daily.\r\n\r\nThe ferry to Skye takes an hour.\n\nBuses are red.';
    const { run } = searchTool([{ name: 'a.md', text }]);
    expect(run({ query: 'ferry Skye' }, toScope())).toBe(
      'a.md: The ferry to Skye takes an hour.\n\na.md: The ferry runs daily.',
    );
    expect(run({ query: 'trains' }, toScope())).toBe('Nothing found.');
  });
});

it('cove answers each question with neither the draft nor another question in view, and revises once', async () => {
  const { writer, actor } = drafting();
  const model = scriptedModel([
    'Here:\n1. Where is A?\n2) Where is B?\n- Where is A?',
    'A is north.',
    'B is south.',
  ]);
  const { output } = await chainOfVerification({ actor, model, maxTrials: 5 })(task);
  const [plan, first, second] = model.requests.map(all);
  expect(plan).toContain('Draft 1');
  expect([first, second].map((text) => text!.match(/Draft|Where is \w/g))).toEqual([
    ['Where is A'],
    ['Where is B'],
  ]);
  expect(all(writer.requests[1])).toMatch(/Where is A\? A is north\.\nWhere is B\? B is south/);
  expect(output).toBe('Draft 2');
});

it.each([
  ['1. Где находится Лувр?', 'Где находится Лувр?'],
  ['2、卢浮宫在哪里？', '卢浮宫在哪里？'],
  ['- أين يقع اللوفر؟', 'أين يقع اللوفر؟'],
  ['3.5 times 2 is what?', '3.5 times 2 is what?'],
  ['* -4 squared is what?', '-4 squared is what?'],
  ['**1. Été means what?**', 'Été means what?'],
])('cove asks the whole question in %j', async (line, question) => {
  const model = scriptedModel([line, 'So.']);
  await chainOfVerification({ ...drafting(), model })(task);
  expect(all(model.requests[1]).split('\n').at(-1)).toBe(question);
});

describe('constitutional', () => {
  it('holds each draft against one principle at a time, and drops the critique before', async () => {
    const { writer, actor } = drafting();
    const model = scriptedModel((request) =>
      /Draft 1.*Be kind|Draft 2.*Be brief/s.test(all(request))
        ? 'It breaks it.\nVerdict: revise'
        : 'Verdict: good',
    );
    const { output } = await constitutional({
      actor,
      model,
      principles: ['Be kind.', 'Be brief.'],
      maxTrials: 9,
    })(task);
    expect(output).toBe('Draft 3');
    expect(writer.requests.map((request) => all(request).match(/Be \w+/g))).toEqual([
      null,
      ['Be kind'],
      ['Be brief'],
    ]);
    expect(model.requests.every((request) => all(request).match(/Be \w+/g).length === 1)).toBe(true);
  });

  it('exports the task with its last revision, and none of the critique', async () => {
    const { tasks, store } = await lab({ tasks: questions(14) });
    const model = actorModel((request) => (isRevision(request) ? 'Politely.' : 'Rudely.'));
    const reflectorModel = scriptedModel(() => 'Rude.\nVerdict: revise');
    await run(
      store,
      { tasks, method: 'constitutional', trials: 2, recall: 'none', model, reflectorModel },
      toScope(),
    );
    const folder = scratch();
    await exportTrainingData(store, folder, { recipe: 'constitutional' });
    expect(JSON.parse(readFileSync(join(folder, 'train.jsonl'), 'utf8').split('\n')[0]!)).toEqual({
      prompt: [{ role: 'user', content: expect.stringMatching(/^Question \d+$/) }],
      completion: [{ role: 'assistant', content: 'Politely.' }],
    });
  });
});

describe('a panel', () => {
  const seated = (...scripts: string[][]) => scripts.map((script) => ({ model: scriptedModel(script) }));

  it('has each critic read alone, on its own model, until all approve', async () => {
    const { writer, actor } = drafting();
    const critics = seated(
      ['Verdict: good', 'Verdict: good'],
      ['No unit.\nVerdict: revise', 'Verdict: good'],
    );
    expect((await multiAgent({ actor, critics })(task)).output).toBe('Draft 2');
    expect(all(writer.requests[1])).toContain('Critic 2: No unit.');
    expect(critics[0]!.model.requests.map(all).join()).not.toContain('No unit');
  });

  it("is Reflexion's reflector too", async () => {
    const { writer, actor } = drafting();
    const critics = seated(['Use miles.'], ['Round it.']);
    const evaluator = () => ({ passed: false, feedback: 'Not a distance.' });
    await reflexion({ actor, evaluator, reflector: panelReflector(critics), maxTrials: 2 })(task);
    expect(all(critics[0]!.model.requests[0])).toContain('Not a distance.');
    expect(all(writer.requests[1])).toMatch(/Use miles.*Round it/s);
  });
});
