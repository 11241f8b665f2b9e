import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareText } from '../../../../src/cli/views/compare/index.js';
import { toScope } from '../../../../src/core/scope.js';
import { run as runOne } from '../../../../src/lab/run/index.js';
import { recallExamples } from '../../../../src/lessons/examples/index.js';
import { answerLine, requestsIn, saveReplies } from '../../../support/batch-files.js';
import { scratch } from '../../../support/scratch.js';
import { actorModel, asked, lab, numberOf, questions } from './support.js';

const examplesIn = ({ messages }) =>
  messages.slice(0, -1).flatMap(({ role, text }) => (role === 'user' ? text : []));

const copying = () =>
  actorModel(({ messages }) =>
    /right/.test(messages.at(-2)?.text + messages.at(-1).text) ? 'right' : 'wrong',
  );

test('compare shows training tasks as examples, and their answer keys only where it may', async () => {
  const { run } = await lab({ tasks: questions(12) });
  const settings = { methods: ['single', 'examples'], train: 6, examples: 2 };
  const model = copying();
  const { methods, results } = await run({ ...settings, model });
  expect(methods.map(({ final }) => final.passed)).toEqual([0, 6]);
  const tested = results.map(({ task }) => task.replace('q', 'Question '));
  const shown = model.requests.map(examplesIn).filter(({ length }) => length > 0);
  expect(shown.map(({ length }) => length)).toEqual([2, 2, 2, 2, 2, 2]);
  expect(shown.flat().filter((input) => tested.includes(input))).toEqual([]);

  const blind = await run({ ...settings, model: copying(), reference: 'none' });
  expect(blind.methods.map(({ final }) => final.passed)).toEqual([0, 0]);
  await expect(run({ model, examples: 2 })).rejects.toThrow('None of these methods shows examples');
});

test('run shows the tasks before it, and never the task itself', async () => {
  const { store, tasks } = await lab({ tasks: questions(3) });
  const model = actorModel(() => 'right');
  const settings = {
    tasks,
    model,
    method: 'single',
    trials: 1,
    recall: 'lessons',
    examples: 5,
    concurrency: 1,
  };
  await runOne(store, settings, toScope());
  await runOne(store, settings, toScope());
  expect(model.requests.map((request) => examplesIn(request).length)).toEqual([0, 1, 2, 2, 2, 2]);
});

test('a curve tests a method after fewer training tasks, each of which is attempted once', async () => {
  const { run } = await lab({ tasks: questions(10) });
  const model = actorModel((request) => (examplesIn(request).length >= 3 ? 'right' : 'wrong'));
  const settings = { methods: ['single', 'examples'], train: 6, model };
  const report = await run({ ...settings, curve: [4, 2] });
  expect(report.methods.map(({ name, learning, final }) => [name, learning?.tasks, final.passed])).toEqual([
    ['single', undefined, 0],
    ['examples@2', 2, 0],
    ['examples@4', 4, 4],
    ['examples', 6, 4],
  ]);
  expect(model.requests).toHaveLength(6 + 4 * 4);
  expect(compareText(report)).toMatch(/examples +2 +200 .*·{30}\n +examples +4 +400 .*█{30}/);
  await expect(run({ ...settings, curve: [6] })).rejects.toThrow('under the 6 training tasks');
});

test("our actors get examples as turns, and the user's own agent as text", async () => {
  const settings = { methods: ['examples'], train: 2, examples: 1 };
  const model = copying();
  await (await lab({ tasks: questions(3) })).run({ ...settings, model });
  expect(
    model.requests
      .at(-1)
      .messages.slice(-3)
      .map(({ text }) => text.replace(/\d/, 'N')),
  ).toEqual(['Question N', 'right', 'Question N']);

  const advices = [];
  const actor = (_task, { advice }) => String(advices.push(advice));
  await (await lab({ tasks: questions(3), actor })).run(settings);
  expect(advices.at(-1)).toMatch(/Request: Question \d\nReply: right$/);
});

test('coaching through a batch learns nothing until every reply has come, and never shows the coach a key', async () => {
  const { run } = await lab({ tasks: questions(8) });
  const batch = join(scratch(), 'batch');
  // Half of the questions pass at once, so there would be something to learn from too early.
  const model = actorModel((request) =>
    numberOf(request) % 2 || /Say right/.test(asked(request)) ? 'right' : 'wrong',
  );
  const warnings = [];
  const emit = ({ type, message }) => type === 'warning' && warnings.push(message);
  const settings = {
    methods: ['coaching'],
    train: 6,
    reference: 'none',
    model,
    reflectorModel: `batch:${batch}`,
  };
  const first = await run(settings, { emit });
  expect([first.errors > 0, first.methods[0].learning, warnings]).toEqual([true, undefined, []]);

  const requests = requestsIn(batch, 1);
  expect(requests.map(({ body }) => body.messages.at(-1).content).join()).not.toContain('right');
  saveReplies(
    batch,
    'replies-1.jsonl',
    requests.map(({ custom_id }) => answerLine(custom_id, 'Say right.')),
  );
  const { errors, methods } = await run(settings);
  expect([errors, methods[0].learning.tasks, methods[0].learning.passed]).toEqual([0, 6, 6]);
});

test('coaching retries only the failures that have no reference', async () => {
  const { run } = await lab({ tasks: questions(5) });
  const calls = async (reference) => {
    const { methods } = await run({
      methods: ['coaching'],
      train: 4,
      reference,
      model: actorModel(() => 'wrong'),
    });
    return methods[0].learning.usage.actor.calls;
  };
  expect([await calls('none'), await calls('micro')]).toEqual([8, 4]);
});

test("a coached pass becomes an example in the user's own store, without the coach's words", async () => {
  const { store, tasks } = await lab({ tasks: questions(1) });
  const model = actorModel((request) => (/Say right/.test(asked(request)) ? 'right' : 'wrong'));
  const reflectorModel = actorModel(() => 'Say right.');
  const settings = { tasks, model, reflectorModel, method: 'coached-retry', trials: 2, recall: 'none' };
  await runOne(store, settings, toScope());
  const { conversations } = await recallExamples(store, 'Question 2', {
    count: 3,
    maxTokens: 600,
    passesOnly: true,
  });
  expect(conversations[0].map(({ text }) => text)).toEqual(['Question 1', 'right']);
});

function desk() {
  const closed = [];
  const tool = (name, effect, run) => ({ name, description: name, parameters: {}, effect, run });
  return {
    instructions: 'You work at the desk.',
    tools: [
      tool('find', 'read', () => ({ ticket: 'T-9001' })),
      tool('close', 'write', ({ ticket }) => String(closed.push(ticket))),
    ],
    state: () => closed,
  };
}

test('where there are tools the coach does the task itself, in a fresh scene, and its calls become the example', async () => {
  const { store, tasks } = await lab({
    tasks: [{ id: 'q1', input: 'Close the printer ticket' }],
    environment: desk,
    evaluator: (_run, { state }) => state.join() === 'T-9001',
  });
  const playing = (callsOf) =>
    actorModel((request) => {
      const call = callsOf(request)[request.messages.filter(({ role }) => role === 'tool').length];
      return call ? { calls: [call] } : 'Done.';
    });
  const closing = (ticket) => ({ name: 'close', arguments: { ticket } });
  const model = playing(() => [closing('a guess')]);
  const coach = playing(({ messages }) =>
    /first try/.test(messages[1].text)
      ? [{ name: 'find', arguments: {} }, closing('T-9001')]
      : [closing('first try')],
  );
  const settings = {
    tasks,
    model,
    reflectorModel: coach,
    method: 'coached-retry',
    trials: 3,
    recall: 'none',
  };
  const { results } = await runOne(store, settings, toScope());

  expect(results[0].checks).toEqual([false, false, true]);
  expect([results[0].usage.actor.calls, results[0].usage.reflector.calls]).toEqual([2, 5]);
  expect(new Set(coach.requests.map(({ messages }) => messages[0].text))).toEqual(
    new Set([model.requests[0].messages[0].text]),
  );
  expect(JSON.stringify(coach.requests)).not.toContain('a guess');
  const { text } = await recallExamples(store, 'Close the lift ticket', { count: 3, maxTokens: 600 });
  expect(text.split('\n').slice(2)).toEqual([
    'Request: Close the printer ticket',
    'Call: find({})',
    'Result: [{"ticket":"<ticket 1>"}]',
    'Call: close({"ticket":"<ticket 1>"})',
    'Reply: Done.',
  ]);
});
