import { describe, expect, test } from 'vitest';
import { readRecords } from '../../../src/traces/record-reader.js';
import { outline, tracesIn } from '../../support/traces.js';
import { asked, book, calling, modelSpan, sorry, span, text } from './fixtures/index.js';

const traceOf = (...messages: object[]) => tracesIn({ messages: [asked, ...messages] })[0]!;
const stepsOf = (...messages: object[]) => outline(traceOf(...messages)).slice(1);
const reply = (...content: object[]) => ({ role: 'assistant', content });

describe('marks a result by what its format says', () => {
  const shell = (outcome: object) => ({ type: 'shell_call_output', output: [{ stdout: '', outcome }] });
  const patch = (status: string) => ({ type: 'apply_patch_call_output', status, output: 'Hm' });
  const gemini = (response: object) => ({ role: 'user', parts: [{ functionResponse: { response } }] });
  const bash = (return_code: number) =>
    reply({
      type: 'bash_code_execution_tool_result',
      content: { type: 'bash_code_execution_result', return_code },
    });
  const mcp = (isError: boolean) => ({
    role: 'tool',
    content: [{ type: 'tool-result', output: { type: 'json', value: { content: [text('Hm')], isError } } }],
  });

  test.each([
    ['an exit code', shell({ type: 'exit', exit_code: 2 }), shell({ type: 'exit', exit_code: 0 })],
    ['a timeout', shell({ type: 'timeout' }), shell({ type: 'exit', exit_code: 0 })],
    ['a patch', patch('failed'), patch('completed')],
    ['a Gemini response', gemini({ error: 'Out' }), gemini({ output: 'Lent', error: null })],
    ["Anthropic's sandbox", bash(1), bash(0)],
    ['an MCP result', mcp(true), mcp(false)],
  ])('%s', (_name, failed, worked) => {
    const flags = [failed, worked].map((each) => traceOf(calling, each).trajectory.steps.at(-1)?.result);
    expect(flags).toEqual([
      { callId: 'c1', name: 'lend', error: true },
      { callId: 'c1', name: 'lend' },
    ]);
  });
});

test("reads the Responses API's programs, and a hosted call that failed", () => {
  expect(
    stepsOf(
      { type: 'program', id: 'p', call_id: 'c', code: 'lend(7)' },
      { type: 'program_output', id: 'o', call_id: 'c', result: 'Out' },
      { type: 'file_search_call', id: 'f', queries: ['7'], status: 'failed', results: null },
    ),
  ).toEqual([
    'assistant: program({"code":"lend(7)"})',
    'tool program: Out',
    'assistant: file_search({"queries":["7"]})',
    'tool file_search!: Failed.',
  ]);
});

test('reads the tools that Gemini runs itself', () => {
  const parts = [
    { executableCode: { language: 'PYTHON', code: 'lend(7)' }, thoughtSignature: 'x' },
    { code_execution_result: { outcome: 'OUTCOME_FAILED', output: 'Out' }, text: null },
    { toolCall: { id: 's', toolType: 'URL_CONTEXT', args: book } },
    { toolResponse: { id: 's', toolType: 'URL_CONTEXT', response: { found: 0 } } },
  ];
  expect(stepsOf({ role: 'model', parts })).toEqual([
    'assistant: code_execution({"code":"lend(7)"}) URL_CONTEXT({"book":7})',
    'tool code_execution!: Out',
    'tool URL_CONTEXT: {"found":0}',
  ]);
});

test("reads the result inside Inspect's hosted call", () => {
  const used = { type: 'tool_use', tool_type: 'mcp_call', id: 'c', name: 'lend', arguments: '{"book":7}' };
  expect(stepsOf(reply({ ...used, result: '', error: 'Out' }))[1]).toBe('tool lend!: Out');
  expect(stepsOf(reply({ ...used, result: 'Lent', error: null }))[1]).toBe('tool lend: Lent');
});

test.each([
  reply({ type: 'reasoning', reasoning: 'gAAAAB', redacted: true, summary: 'Hm' }, text('Sorry')),
  reply({ reasoningContent: { reasoningText: { text: 'Hm', signature: 'x' } } }, { text: 'Sorry' }),
  { ...sorry, thinking_blocks: [{ type: 'thinking', thinking: 'Hm', signature: 'x' }] },
])('finds the reasoning in %j', (message) => {
  expect(traceOf(message).trajectory.steps[1]).toMatchObject({ text: 'Sorry', reasoning: 'Hm' });
});

test.each([
  [{ role: 'assistant', content: null, audio: { id: 'a', transcript: 'Sorry' } }, { text: 'Sorry' }],
  [
    { role: 'user', content: [{ type: 'search_result', title: 'Loans', content: [text('7 is out')] }] },
    { text: 'Loans\n7 is out' },
  ],
  [
    { role: 'user', parts: [{ type: 'binary', media_type: 'image/gif', content: 'R0lGODlhAQABAAAAACw=' }] },
    { images: ['data:image/gif;base64,R0lGODlhAQABAAAAACw='] },
  ],
])('keeps what %j holds', (message, step) => {
  expect(traceOf(message).trajectory.steps[1]).toMatchObject(step);
});

describe('Gemini', () => {
  const request = { contents: [{ role: 'user', parts: [{ text: 'Lend 7' }] }] };

  test.each([{ promptFeedback: { blockReason: 'OTHER' } }, { candidates: [{ finishReason: 'RECITATION' }] }])(
    'refuses with %j',
    (response) => {
      const [trace] = tracesIn({ request, response });
      expect([outline(trace!), trace?.trajectory.ending]).toEqual([['user: Lend 7'], 'refused']);
    },
  );

  test("counts its tools' results as input", () => {
    const usageMetadata = { promptTokenCount: 5, toolUsePromptTokenCount: 20, candidatesTokenCount: 2 };
    expect(tracesIn({ request, response: { candidates: [], usageMetadata } })[0]?.trajectory.usage).toEqual({
      inputTokens: 25,
      outputTokens: 2,
    });
  });
});

test("takes the ending from a span's finish reason", () => {
  const genAi = modelSpan(1, [asked], sorry);
  const reasons = { 'gen_ai.response.finish_reasons': ['length'] };
  const openInference = span(1, {
    'openinference.span.kind': 'LLM',
    'input.value': 'Lend 7',
    'llm.output_messages.0.message.content': 'Sor',
    'llm.finish_reason': 'length',
  });
  for (const each of [{ ...genAi, attributes: { ...genAi.attributes, ...reasons } }, openInference])
    expect(tracesIn(each)[0]?.trajectory.ending).toBe('cut-off');
});

test.each([
  [{ type: 'expired' }, 'The batch ended first (expired). Send it again.'],
  [{ type: 'canceled' }, 'The batch ended first (canceled). Send it again.'],
  [{ type: 'errored', error: { type: 'error', error: { type: 'api_error', message: 'Busy' } } }, 'Busy'],
])("skips a request of Anthropic's batch that ended as %j", (result, cause) => {
  const lines = [
    { custom_id: 'a', params: { messages: [asked] } },
    { custom_id: 'a', result },
  ];
  expect(readRecords(lines, 'batch')).toMatchObject([
    { reason: `The provider did not answer this request: ${cause}` },
  ]);
});

test.each([
  ['payment_error', undefined],
  ['web_search_tool_result_error', true],
  ['web_fetch_tool_error', true],
])("tells a tool's own data from a server tool's failure, in the type %s", (type, error) => {
  const content = [{ type }, { type: 'json', value: { type } }].map((output) => ({
    type: 'tool-result',
    output,
  }));
  const [trace] = tracesIn({ messages: [{ role: 'tool', content }] });
  expect(trace?.trajectory.steps.map(({ result }) => result?.error)).toEqual([error, error]);
});
