import { describe, expect, test } from 'vitest';
import type { RecordFormat } from '../../../src/index.js';
import { readRecords } from '../../../src/traces/record-reader.js';
import { scratch } from '../../support/scratch.js';
import { outline, tracesIn } from '../../support/traces.js';
import {
  asked,
  calling,
  chat,
  claudeLine,
  fixtures,
  lines,
  modelSpan,
  refused,
  sorry,
  span,
  spans,
  story,
} from './fixtures/index.js';
import { readAll, readContent } from './support.js';

const traceOf = (name: string) => tracesIn(...fixtures[name]![0])[0]!;

test.each(Object.entries(fixtures))('reads %s', (_name, [records, steps]) => {
  expect(tracesIn(...records).map(outline)).toEqual([steps]);
});

test('takes an outcome only from the formats that have one', () => {
  const judged = Object.keys(fixtures).filter((name) => traceOf(name).verdict);
  expect(judged).toEqual(['Inspect', 'tau-bench', 'tau2-bench', 'ToolBench', 'Who&When']);
  expect(judged.map((name) => traceOf(name).verdict?.passed)).toEqual(Array(5).fill(false));
});

test('keeps images, tools, usage, the model, tags and times, and the answer apart', () => {
  const image = {
    type: 'image',
    source: { type: 'base64', media_type: 'image/gif', data: 'R0lGODlhAQABAAAAACw=' },
  };
  const [trace] = tracesIn({
    request: {
      messages: [{ role: 'user', name: 'Ada', content: [image], timestamp: '2026-01-02 03:04:05' }],
      tools: [{ name: 'lend', description: 'Lends', input_schema: { type: 'object' } }],
    },
    response: {
      ...sorry,
      model: 'm',
      stop_reason: 'max_tokens',
      usage: { input_tokens: 5, cache_read_input_tokens: 20, output_tokens: 2 },
    },
    metadata: { tags: ['live'], expected: 'Lent' },
  });
  expect(trace?.trajectory).toMatchObject({
    steps: [
      {
        speaker: 'Ada',
        images: ['data:image/gif;base64,R0lGODlhAQABAAAAACw='],
        at: '2026-01-02T03:04:05.000Z',
      },
      {},
    ],
    tools: [{ name: 'lend', description: 'Lends', parameters: { type: 'object' } }],
    usage: { inputTokens: 25, outputTokens: 2, cachedTokens: 20 },
    ...{ model: 'm', tags: ['live'], ending: 'cut-off' },
  });
  expect(trace?.reference).toEqual({ output: 'Lent' });
  expect(JSON.stringify(trace?.trajectory)).not.toContain('Lent');
});

test("adds up the usage on LangChain's replies", () => {
  const reply = {
    type: 'ai',
    content: 'Hm',
    usage_metadata: { input_tokens: 10, output_tokens: 2 },
    response_metadata: { model_name: 'm' },
  };
  expect(tracesIn({ messages: [asked, reply, asked, reply] })[0]?.trajectory).toMatchObject({
    usage: { inputTokens: 20, outputTokens: 4 },
    model: 'm',
  });
});

test.each(['Tool_Response', 'tool-result', 'MessageRole.TOOL', 'observation'])(
  'knows the role %s',
  (role) => {
    expect(outline(tracesIn({ messages: [calling, { role, content: 'Out' }] })[0]!)[1]).toBe(
      'tool lend: Out',
    );
  },
);

describe("Langfuse's version 4", () => {
  const observation = (at: number, input: unknown[], output: unknown) => ({
    ...{ id: `o${at}`, traceId: 't', type: 'GENERATION', startTime: `2026-01-02T03:04:0${at}Z` },
    ...{ parentObservationId: null, bookmarked: false, input: JSON.stringify(input), output },
  });
  const score = (name: string, dataType: string, value: unknown, subject?: object) => ({
    ...{ id: name, name, dataType, value, source: 'EVAL', subject },
  });
  const pages = [
    { data: [observation(2, chat.slice(0, 3), sorry)], meta: { cursor: 'next' } },
    { data: [observation(1, [asked], calling)], meta: {} },
  ];

  test('joins pages of observations, and takes the scores that name them as their subject', async () => {
    const data = [
      score('tone', 'CATEGORICAL', 'kind', { kind: 'trace', id: 't' }),
      score('safe', 'BOOLEAN', true, { kind: 'observation', id: 'o1', traceId: 't' }),
    ];
    const { traces, skipped } = await readContent(lines(...pages, { data }), {
      passIf: 'safe and tone = kind',
    });
    expect([traces.map(outline), skipped]).toEqual([[story], []]);
    expect(traces[0]).toMatchObject({ source: { id: 't' }, verdict: { passed: true } });
  });

  test.each([undefined, { kind: 'session', id: 't' }])(
    'says what to ask for, given the subject %j',
    async (subject) => {
      const { traces, skipped } = await readContent(lines(...pages, score('safe', 'BOOLEAN', true, subject)));
      expect([traces.length, skipped]).toMatchObject([
        1,
        [{ reason: expect.stringContaining('fields=subject') }],
      ]);
    },
  );
});

test("reads the runs of version 2 of LangSmith's API", () => {
  const run = (id: string, run_type: string, parent_run_ids: string[], more: object) => ({
    ...{ id, run_type, parent_run_ids, trace_id: '0', start_time: `2026-01-02T03:04:0${id}Z`, ...more },
  });
  const metadata = { ls_model_name: 'm' };
  const items = [
    run('0', 'CHAIN', [], {}),
    run('1', 'LLM', ['0'], { inputs: { messages: [asked] }, outputs: calling, metadata }),
    run('2', 'TOOL', ['0'], { name: 'lend', error: 'Out' }),
    run('3', 'LLM', ['0', '2'], { inputs: { messages: [asked] }, outputs: sorry }),
  ];
  const [main, called] = tracesIn({ items, next_cursor: null });
  expect(outline(main!)).toEqual([...story.slice(0, 2), 'tool lend!: Out']);
  expect(main?.trajectory).toMatchObject({ model: 'm', ending: undefined });
  expect(called?.source.parent).toBe('0');
});

test.each([
  { data: [], meta: { page: 3 } },
  { items: [], next_cursor: null },
  { runs: [], cursors: {} },
  { resourceSpans: [] },
])('finds nothing wrong with the empty page %j', (page) => {
  expect(tracesIn({ messages: chat }, page).map(outline)).toEqual([story]);
  expect(readRecords([{ ...page, note: 'Mine' } as never], 'pages')).toMatchObject([{ line: 1 }]);
});

test("reads OpenAI's custom tools and those in a namespace", () => {
  const tools = [
    { type: 'custom', custom: { name: 'patch' } },
    { type: 'namespace', name: 'library', tools: [{ type: 'function', name: 'lend' }] },
  ];
  expect(tracesIn({ messages: chat, tools })[0]?.trajectory.tools?.map(({ name }) => name)).toEqual([
    'patch',
    'lend',
  ]);
});

test.each([
  { inputTokens: { total: 30, cacheRead: 20 }, outputTokens: { total: 2 } },
  { inputTokens: 30, inputTokenDetails: { cacheReadTokens: 20 }, outputTokens: 2 },
])("counts the AI SDK's cached tokens in %j", (usage) => {
  expect(tracesIn({ messages: chat, usage })[0]?.trajectory.usage).toEqual({
    inputTokens: 30,
    outputTokens: 2,
    cachedTokens: 20,
  });
});

test('takes a reply that the server timed out as cut off', () => {
  const response = { ...sorry, stop_reason: 'server_timeout' };
  expect(tracesIn({ request: { messages: [asked] }, response })[0]?.trajectory.ending).toBe('cut-off');
});

describe('spans', () => {
  const under = (at: number) => ({ parent_span_id: `${at}`.padStart(16, '0') });

  test('count a call once, however many spans report it', () => {
    const wrapped = [modelSpan(1, [asked], sorry), modelSpan(2, [asked], sorry, under(1))];
    const [trace] = tracesIn(...wrapped, ...wrapped);
    expect(outline(trace!)).toEqual(['user: Lend 7', 'assistant: Sorry']);
    expect(trace?.trajectory.usage).toEqual({ inputTokens: 10, outputTokens: 2 });
  });

  test('keep the whole messages of a prompt that the exporter cut short', () => {
    const cut = modelSpan(2, [], sorry);
    cut.attributes = {
      ...cut.attributes,
      'gen_ai.input.messages': JSON.stringify([asked, calling]).slice(0, -9),
    };
    expect(tracesIn(modelSpan(1, [asked], calling), cut).map(outline)).toEqual([story.toSpliced(2, 1)]);
  });

  test('keep the call and the result of a tool that the provider ran', () => {
    const parts = [
      { type: 'server_tool_call', id: 's', name: 'find', server_tool_call: { book: 7 } },
      { type: 'server_tool_call_response', id: 's', server_tool_call_response: { found: 0 } },
    ];
    expect(outline(tracesIn(modelSpan(1, [asked], { role: 'assistant', parts }))[0]!).slice(1)).toEqual([
      'assistant: find({"book":7})',
      'tool find: {"found":0}',
    ]);
  });

  test('give a sub-agent its own trajectory', () => {
    const [main, called] = tracesIn(
      ...spans,
      modelSpan(2.5, [{ ...asked, content: 'Find 7' }], sorry, under(2)),
    );
    expect(main?.trajectory.steps).toHaveLength(4);
    expect(outline(called!)).toEqual(['user: Find 7', 'assistant: Sorry']);
    expect(called?.source.parent).toBe(main?.source.id);
  });

  test.each([
    { 'gen_ai.operation.name': 'chat', 'gen_ai.usage.input_tokens': 9 },
    { 'openinference.span.kind': 'LLM', 'input.value': '__REDACTED__', 'output.value': '__REDACTED__' },
    { 'ai.operationId': 'ai.generateText.doGenerate', 'ai.response.finishReason': 'stop' },
  ])('with content capture off say what to turn on: %j', (attributes) => {
    expect(readRecords([span(1, attributes) as never], 'spans')).toEqual([
      {
        file: 'spans',
        line: 1,
        reason: expect.stringContaining('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'),
      },
    ]);
  });
});

test("tells Claude Code's sub-agents apart, and takes a reply's last usage", () => {
  const piece = (at: number, output_tokens: number) =>
    claudeLine(at, 'assistant', { id: 'm', content: 'Hm', usage: { input_tokens: 1, output_tokens } });
  const [main, called] = tracesIn(
    ...[claudeLine(0, 'user', asked), piece(1, 8), piece(2, 300)],
    claudeLine(3, 'user', { content: 'Find 7' }, { isSidechain: true, parentUuid: null }),
    { type: 'result', subtype: 'error_max_turns', session_id: 's', uuid: 'last' },
  );
  expect(main?.trajectory).toMatchObject({ usage: { outputTokens: 300 }, ending: 'step-limit' });
  expect(called).toMatchObject({ source: { parent: 's' }, trajectory: { task: { input: 'Find 7' } } });
});

test("puts AgentRx's label on its run, whichever comes first", async () => {
  const run = { task_id: 4, reward: 0, traj: chat.map((message, at) => ({ ...message, index: at + 1 })) };
  const label = {
    trajectory_id: 4,
    failures: [{ failure_id: 1, step_number: 2 }],
    root_cause: { failure_id: 1 },
  };
  const { traces } = await readAll(scratch({ a: lines(run), b: lines(label) }));
  expect(traces.map(({ hidden }) => hidden)).toMatchObject([{ agentRx: { step: 1 } }]);
});

test("tries the user's own format first, and skips what it throws on", async () => {
  const tickets: RecordFormat = {
    name: 'tickets',
    matches: (record) => 'ticket' in record,
    read({ ticket }) {
      if (typeof ticket !== 'string') throw new Error('A ticket is text.');
      const steps = [{ index: 0, role: 'user' as const, text: ticket }];
      return [{ source: { format: 'tickets' }, trajectory: { task: { input: ticket }, steps, output: '' } }];
    },
  };
  const content = lines({ ticket: 'Help', messages: [refused] }, { ticket: 1 });
  const { traces, skipped } = await readContent(content, { formats: [tickets] });
  expect(traces.map(outline)).toEqual([['user: Help']]);
  expect(skipped).toMatchObject([{ line: 2, reason: 'A ticket is text.' }]);
});
