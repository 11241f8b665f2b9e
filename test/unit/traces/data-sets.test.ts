import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countSteps } from '../../../src/traces/count.js';
import { expectSound, mutationOf, outline, tracesIn } from '../../support/traces.js';
import { asked, book, json, story } from './fixtures/story.js';

const only = (record: unknown) => {
  const traces = tracesIn(record);
  expect(traces).toHaveLength(1);
  return { ...traces[0]!.trajectory, verdict: traces[0]!.verdict, outline: outline(traces[0]!) };
};
const lend = json({ name: 'lend', arguments: book });

describe('ShareGPT', () => {
  const conversation = (from: string, value: string) => ({
    conversations: [
      { from: 'human', value: 'Lend 7' },
      { from, value },
      { from: 'observation', value: 'Out' },
      { from: 'gpt', value: '<think>\n</think>\nSorry' },
    ],
  });

  test.each([
    ['function_call', lend],
    ['function_call', `<tool_call>${lend}</tool_call>`],
    ['function_call', `<tool_call>[${lend}]</tool_call>`],
    ['gpt', `<tool_call>\n${lend}\n</tool_call>`],
  ])('reads a call after reasoning, from %s as %j', (from, call) => {
    const read = only(conversation(from, `<think>\nA <tool_call> will do\n</think>\n\n${call}`));
    expect(read.outline).toEqual(story);
    expect(read.steps[1]?.reasoning).toBe('A <tool_call> will do');
    expect(read.output).toBe('Sorry');
  });

  test.each(['{"name": "lend"', 'Write <think>so</think>'])('keeps %j as it was written', (value) => {
    expect(only(conversation('function_call', value)).outline[1]).toBe(`assistant: ${value}`);
  });
});

const listed = json([{ type: 'function', function: { name: 'lend', parameters: {} } }]);
const textRun = (system: string, action: string) => ({
  task_id: 7,
  traj: [
    { role: 'system', content: system },
    asked,
    { role: 'assistant', content: action, tool_calls: null, function_call: null },
    { role: 'user', content: 'API output: Out' },
    { role: 'assistant', content: `Action:\n${json({ name: 'respond', arguments: { content: 'Sorry' } })}` },
  ],
});
const prompt = `# Library\n#Available tools\n${listed}\n# Instruction`;
const reactRun = textRun(prompt, `Thought:\nLook first\nAction:\n${lend}`);

describe("tau-bench's text agents", () => {
  test('make calls, get results and reply', () => {
    const read = only(reactRun);
    expect(read.outline.slice(1)).toEqual(story);
    expect(read.steps.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4]);
    expect(read.steps[2]?.reasoning).toBe('Look first');
    expect(read).toMatchObject({ output: 'Sorry', tools: [{ name: 'lend' }] });
  });

  test('are counted as they were sent', () => {
    expect(countSteps(only(reactRun).steps)).toEqual({ userMessages: 2, assistantTurns: 2, toolCalls: 0 });
  });

  test.each([
    [prompt, 'Action: lend 7'],
    ['# Library', `Action: ${lend}`],
  ])('make no call under %j with %j', (system, action) => {
    expect(only(textRun(system, action)).outline.slice(2, 4)).toEqual([
      `assistant: ${action}`,
      'user: API output: Out',
    ]);
  });
});

const refusal = '{"error": "Out", "response": ""}';
const nodes = [
  { node_type: 'Thought', description: 'Look' },
  { node_type: 'Action', description: 'lend' },
  { node_type: 'Action Input', description: json(book), observation: refusal },
  { node_type: 'Thought', description: 'Sorry' },
];
const branch = nodes.reduceRight<object[]>((children, node) => [{ ...node, children }], []);
const unanswered = { valid_data: false, query: 'Lend 7' };
const tried = {
  win: false,
  trys: [{ chain: nodes }],
  answer_generation: { ...unanswered, train_messages: [] },
};
const searched = {
  win: false,
  tree: { tree: { node_type: 'Action Input', children: [...branch, { ...nodes[0], children: [] }] } },
  answer_generation: unanswered,
};

describe('ToolBench', () => {
  test.each([tried, searched])('reads a run that kept no messages: %#', (record) => {
    expect(only(record)).toMatchObject({
      outline: ['user: Lend 7', 'assistant: Look lend({"book":7})', `tool lend!: ${refusal}`, story[3]],
      verdict: { passed: false },
    });
  });

  test.each([
    ['{"error": "", "response": "No error"}', undefined],
    ['{"error": "Too slow", "response": "It was cut sh...', true],
    ['{error:"no answer"}', true],
  ])('reads the question, the answer and the result %s', (content, error) => {
    const calling = (name: string, input: object) => ({
      role: 'assistant',
      content: 'Next',
      function_call: { name, arguments: json(input) },
    });
    const messages = [
      { role: 'user', content: '\nLend 7\nBegin!\n' },
      calling('lend', book),
      { role: 'function', name: 'lend', content },
      calling('Finish', { return_type: 'give_answer', final_answer: 'Sorry' }),
    ];
    const read = only({ answer_generation: { query: 'Lend 7', train_messages: [messages] } });
    expect([read.task.input, read.output, read.steps[2]?.result?.error]).toEqual(['Lend 7', 'Sorry', error]);
  });
});

test.each([reactRun, tried, searched])('survives any mutation of run %#', (record) => {
  fc.assert(fc.property(mutationOf([record]), expectSound), { numRuns: 50 });
});
