import { describe, expect, test } from 'vitest';
import { outline, tracesIn } from '../../support/traces.js';
import { asked, book, claudeLine, flagged, inspectLog, items, sorry, story, text } from './fixtures/index.js';

const only = (...records: unknown[]) => {
  const traces = tracesIn(...records);
  expect(traces).toHaveLength(1);
  return { ...traces[0]!.trajectory, outline: outline(traces[0]!) };
};

describe('Claude Code', () => {
  const queued = (at: number, prompt: unknown, more = {}) => ({
    ...claudeLine(at, 'attachment', {}, { message: undefined }),
    attachment: { type: 'queued_command', prompt, ...more },
  });
  const printed = (type: string, more: object) => ({
    type,
    session_id: 's',
    uuid: JSON.stringify(more),
    ...more,
  });
  const reply = (id: string) =>
    printed('assistant', { message: { id, ...sorry, usage: { input_tokens: 10, output_tokens: 1 } } });

  test('keeps what was sent while it worked, once', () => {
    expect(
      only(
        claudeLine(0, 'user', asked),
        queued(1, [text('No, 8')]),
        queued(2, 'Build done', { origin: { kind: 'task-notification' } }),
        queued(3, 'Or 9', { source_uuid: 'u4' }),
        claudeLine(4, 'user', { content: 'Or 9' }),
      ).outline,
    ).toEqual(['user: Lend 7', 'user: No, 8', 'injected user: Build done', 'user: Or 9']);
  });

  const stdout = '<local-command-stdout></local-command-stdout>';
  const command = (name: string) =>
    claudeLine(0, 'user', { content: `<command-name>${name}</command-name>` });

  test.each([
    [[command('/clear'), claudeLine(1, 'user', { content: stdout })], 'Lend 7'],
    [
      [command('/model'), claudeLine(1, 'system', {}, { subtype: 'local_command', content: stdout })],
      'Lend 7',
    ],
    [[claudeLine(0, 'user', { content: '<bash-input>ls</bash-input>' })], 'Lend 7'],
    [[claudeLine(0, 'user', { content: 'Go on' }, { isSynthetic: true })], 'Lend 7'],
    [[command('/review')], '/review'],
  ])('takes for the task only what the agent was asked: %#', (before, input) => {
    expect(only(...before, claudeLine(2, 'user', asked)).task.input).toBe(input);
  });

  test("takes each turn's usage from its result, where that has any", () => {
    const result = (input_tokens: number, output_tokens: number) =>
      printed('result', { subtype: 'success', usage: { input_tokens, output_tokens } });
    expect(only(reply('a'), reply('b'), result(20, 300), reply('c'), result(0, 0)).usage).toEqual({
      inputTokens: 30,
      outputTokens: 301,
    });
  });

  test.each([
    [
      [printed('result', { subtype: 'error_max_turns' }), printed('system', { subtype: 'status' })],
      'step-limit',
    ],
    [
      [{ ...reply('b'), error: 'rate_limit' }, printed('result', { subtype: 'success', is_error: true })],
      'crashed',
    ],
    [[{ ...reply('b'), error: 'max_output_tokens' }], 'cut-off'],
    [[printed('result', { subtype: 'error_max_turns' }), reply('b')], undefined],
  ])('tells how a printed run ended: %#', (after, ending) => {
    expect(only(reply('a'), ...after).ending).toBe(ending);
  });
});

describe('a Codex rollout', () => {
  const item = (payload: object) => ({ type: 'response_item', payload });
  const event = (payload: object) => ({ type: 'event_msg', payload });
  const user = (content: string) => item({ type: 'message', role: 'user', content });
  const run = [user('Lend 7'), ...items.map(item)];

  test.each([
    [{ type: 'mcp_tool_call_end', call_id: 'c1', result: { Err: 'Out' } }, flagged],
    [{ type: 'mcp_tool_call_end', call_id: 'c1', result: { Ok: { isError: true } } }, flagged],
    [{ type: 'mcp_tool_call_end', call_id: 'c1', result: { Ok: { isError: false } } }, story],
    [{ type: 'item_completed', item: { type: 'McpToolCall', id: 'c1', status: 'failed' } }, flagged],
    [{ type: 'item_completed', item: { type: 'FileChange', id: 'c1', status: 'declined' } }, flagged],
    [{ type: 'item_completed', item: { type: 'CommandExecution', id: 'c1', exit_code: 0 } }, story],
  ])('marks a result by %j', (payload, steps) => {
    expect(only(...run, event(payload)).outline).toEqual(steps);
  });

  test('has crashed where its last turn ended in an error', () => {
    const failed = event({ type: 'task_complete', error: { message: 'Busy' } });
    expect(only(...run, failed).ending).toBe('crashed');
    expect(only(...run, failed, event({ type: 'task_complete' })).ending).toBeUndefined();
  });

  test.each(['<user_shell_command>ls', '<hook_prompt hook_run_id="h">Go on', '<codex_internal_context>Hm'])(
    'does not take %s for the task',
    (words) => {
      expect(only(user(words), ...run).task.input).toBe('Lend 7');
    },
  );

  test.each([
    [
      item({ type: 'agent_message', author: '/root', content: [{ type: 'input_text', text: 'Find 7' }] }),
      'Find 7',
    ],
    [user('<goal_context>Find 7'), '<goal_context>Find 7'],
  ])('takes %j for the task only where there is none yet', (line, words) => {
    expect(only(user('<environment_context>'), line, line).outline.slice(1)).toEqual([
      `user: ${words}`,
      `injected user: ${words}`,
    ]);
  });
});

describe('codex exec', () => {
  const started = { type: 'thread.started', thread_id: 't' };
  const completed = (item: object) => ({ type: 'item.completed', item: { id: 'i', ...item } });

  test('counts a resumed thread once', () => {
    const turn = (input_tokens: number) => [
      started,
      completed({ type: 'agent_message', text: 'Sorry' }),
      { type: 'turn.completed', usage: { input_tokens, output_tokens: input_tokens / 10 } },
    ];
    expect(only(...turn(100), ...turn(250)).usage).toEqual({ inputTokens: 250, outputTokens: 25 });
  });

  test.each([
    [
      {
        type: 'collab_tool_call',
        tool: 'spawn_agent',
        prompt: 'Find 7',
        agents_states: {},
        status: 'failed',
      },
      ['assistant: spawn_agent({"prompt":"Find 7"})', 'tool spawn_agent!: {}'],
    ],
    [
      {
        type: 'mcp_tool_call',
        tool: 'lend',
        arguments: book,
        result: { content: [], structured_content: book },
      },
      ['assistant: lend({"book":7})', 'tool lend: {"book":7}'],
    ],
    [
      { type: 'web_search', query: '', action: { type: 'open_page' } },
      ['assistant: web_search({"type":"open_page"})', 'tool web_search: '],
    ],
  ])('reads %j', (item, steps) => {
    expect(only(started, completed(item)).outline).toEqual(steps);
  });
});

test.each([
  [{ extra: { is_error: true } }, {}, 'tool lend!: Out'],
  [{ extra: { tool_result_is_error: true } }, {}, 'tool lend!: Out'],
  [{}, { extra: { tool_result_is_error: true } }, 'tool lend!: Out'],
  [{ extra: { is_error: false } }, {}, 'tool lend: Out'],
])("reads Harbor's flag in ATIF from %j and %j", (result, step, line) => {
  const tool_calls = [{ tool_call_id: 'c1', function_name: 'lend', arguments: book }];
  const observation = { results: [{ source_call_id: 'c1', content: 'Out', ...result }] };
  const steps = [{ source: 'agent', message: '', tool_calls, observation, ...step }];
  expect(only({ schema_version: 'ATIF-v1.8', steps }).outline[1]).toBe(line);
});

test.each([{ choices: [{ message: sorry }] }, { object: 'response', output: [items[3]] }])(
  'keeps the reply that mini-swe-agent could not parse, from %j',
  (response) => {
    const complaint = {
      role: 'user',
      content: 'No command',
      extra: { interrupt_type: 'FormatError', response },
    };
    const read = only({ trajectory_format: 'mini-swe-agent-1.1', messages: [asked, complaint] });
    expect(read.outline).toEqual(['user: Lend 7', 'assistant: Sorry', 'injected user: No command']);
    expect(read.steps.map(({ index }) => index)).toEqual([0, 1, 1]);
  },
);

test.each([
  ['max_tokens', 'cut-off'],
  ['content_filter', 'refused'],
  ['stop', undefined],
])("takes Inspect's stop reason %s for the ending %s", (stop_reason, ending) => {
  const samples = [{ ...inspectLog.samples[0], output: { choices: [{ message: sorry, stop_reason }] } }];
  expect(only({ ...inspectLog, samples }).ending).toBe(ending);
});

test("prefers a tau2-bench run's own policy", () => {
  const simulations = [{ policy: 'Search first', messages: [asked] }];
  expect(only({ info: { environment_info: { policy: 'Be brief' } }, simulations }).outline[0]).toBe(
    'system: Search first',
  );
});
