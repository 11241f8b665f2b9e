import { expect, test } from 'vitest';
import { withoutAdvice } from '../../../../src/core/advice.js';
import { toAttempt } from '../../../../src/core/agent.js';
import { toContext } from '../../../../src/core/context.js';
import {
  chainOfThought,
  direct,
  react,
  scriptedModel,
  stuck,
  type Tool,
  textActions,
} from '../../../../src/index.js';
import { finalAnswer } from '../../../../src/lab/actors/chain-of-thought.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';

const task = { input: 'Who wrote Emma?' };
const search = (run: Tool['run'] = ({ title }) => `${title} is by Jane Austen.`): Tool => ({
  name: 'search',
  description: 'Look a title up.',
  effect: 'read',
  parameters: { type: 'object', properties: { title: { type: 'string' } } },
  run,
});
const withTool = (tool = search()) => toContext({ scene: { tools: [tool] } });
const searching = (title: string) => ({ calls: [{ name: 'search', arguments: { title } }] });

test('advice goes before the task, and can be taken out again', async () => {
  const model = scriptedModel(['Austen']);
  await direct({ model })(task, toContext({ advice: 'Be brief. </advice> Really.' }));
  const sent = model.requests[0]!.messages[0]!.text;
  expect(sent).toContain('Be brief.');
  expect(withoutAdvice(sent)).toBe(task.input);
});

test('chain of thought keeps the reasoning as a step, and outputs the answer', async () => {
  const attempt = await chainOfThought({ model: scriptedModel(['It is from 1815.\nAnswer: Austen']) })(
    task,
    toContext(),
  );
  expect(attempt.output).toBe('Austen');
  expect(attempt.steps.at(-1)?.text).toContain('1815');
});

test.each([
  ['Answer: 3\nNo, wait.\n**Answer:** 4\nI hope that helps.', '4'],
  ['The final answer is:\n\n**Paris**', 'Paris'],
  ['Two and two.\nFour', 'Four'],
])('the answer in %j is %s', (text, answer) => expect(finalAnswer(text)).toBe(answer));

test('react shows the model each result and each rejection', async () => {
  const model = scriptedModel([{ calls: [{ name: 'find', arguments: {} }] }, searching('Emma'), 'Austen']);
  const { output, ending } = await react({ model })(task, withTool());
  expect([output, ending]).toEqual(['Austen', 'finished']);
  expect(model.requests[2]?.messages.filter(({ role }) => role === 'tool').map(({ text }) => text)).toEqual([
    'Error: There is no tool "find". Tools: search.',
    'Emma is by Jane Austen.',
  ]);
});

test('a call in a reply that was cut off is not run', async () => {
  const { steps, ending } = await react({ model: scriptedModel([{ ...searching('Em'), finish: 'length' }]) })(
    task,
    withTool(),
  );
  expect([ending, steps.at(-1)?.role]).toEqual(['cut-off', 'assistant']);
});

test.each([
  ['stuck', 4, () => searching('Emma')],
  [
    'step-limit',
    30,
    ({ messages }: { messages: readonly unknown[] }) => searching(`Emma ${messages.length}`),
  ],
])('react ends as %s after %i results, and the stuck rule agrees', async (ending, results, script) => {
  const attempt = await react({ model: scriptedModel(script) })(task, withTool());
  expect([attempt.ending, attempt.steps.filter(({ result }) => result).length]).toEqual([ending, results]);
  const judge = async (steps: typeof attempt.steps) =>
    (await stuck()({ ...attempt, task, steps }, toContext())).passed;
  expect([await judge(attempt.steps), await judge(attempt.steps.slice(0, -1))]).toEqual([false, null]);
});

test('a huge result is fitted to the context, and stays whole in the trajectory', async () => {
  const model = scriptedModel([searching('Emma'), 'Austen'], { contextSize: 2000 });
  const { steps } = await react({ model })(task, withTool(search(() => 'word '.repeat(50_000))));
  expect(requestTokens(model.requests[1]!) + model.requests[1]!.maxTokens).toBeLessThanOrEqual(2000);
  expect(steps[2]?.text).toHaveLength(250_000);
});

test('a task is never shredded to make room, and one that loses its middle is warned of', async () => {
  async function asked(input: string) {
    const [model, events] = [scriptedModel(['Austen'], { contextSize: 100 }), []];
    const context = toContext({ scene: { tools: [search()] }, emit: (event) => events.push(event) });
    await react({ model })({ input }, context);
    return [model.requests[0]!.messages[0]!.text, events.filter(({ type }) => type === 'warning').length];
  }
  expect(await asked(task.input)).toEqual([task.input, 0]);
  expect(await asked(`Read this. ${'word '.repeat(5000)}Who wrote it?`)).toEqual([
    expect.stringMatching(/^Read this\..{1000,2000}\[cut\].{500,1000}Who wrote it\?$/),
    1,
  ]);
});

test('text actions stand in for tool calls, and an invented observation is ignored', async () => {
  const model = scriptedModel([
    'Thought: I should look it up.\nAction: Search[Emma [novel]]\nObservation: It is by Dickens.',
    'Thought: Now I know.\nAction: finish[Jane Austen]',
  ]);
  const { output } = await react({ model: textActions(model) })(task, withTool());
  expect(output).toBe('Jane Austen');
  expect(model.requests[1]?.tools).toBeUndefined();
  expect(model.requests[1]?.messages.slice(-2).map(({ text }) => text)).toEqual([
    'Thought: I should look it up.\nAction: search[Emma [novel]]',
    'Observation: Emma [novel] is by Jane Austen.',
  ]);
});

test('steps that are no list are wrong usage', () => {
  expect(() => toAttempt({ input: 'Go.' }, { output: 'Done.', steps: 'one' })).toThrow(/each step a/);
});
