import { expect, test } from 'vitest';
import { claudeLog, machine } from '../../support/coding-project.js';
import { collect, scratchStore } from '../../support/scratch.js';

const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
const chat = (name: string) => ({
  passed: false,
  messages: [
    { role: 'user', content: `I am ${name}. Please refund my order.` },
    { role: 'assistant', content: 'Your order has been refunded.' },
  ],
});

async function served() {
  const box = machine();
  const root = box.repository('shop');
  for (const name of ['a', 'b', 'c']) box.write(`logs/${name}.jsonl`, claudeLog(root, ['api/a.ts']));
  box.write(
    'chats/chats.jsonl',
    ['Ngozi Okafor', 'Piet Vermeulen'].map((name) => JSON.stringify(chat(name))).join('\n'),
  );
  async function ask(requests: [string, object][], flags: string[] = []) {
    const messages = [
      { id: 'hello', method: 'initialize', params: hello },
      { method: 'notifications/initialized' },
      { id: 'tools', method: 'tools/list' },
      ...requests.map(([name, given], id) => ({
        id,
        method: 'tools/call',
        params: { name, arguments: given },
      })),
    ];
    const input = messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message })).join('\n');
    const { stdout } = await box.run('shop', ['mcp', ...flags], {}, input);
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const result = (id: unknown) => replies.find((reply) => reply.id === id).result;
    return {
      tools: result('tools').tools.map(({ name }: { name: string }) => name),
      texts: requests.map((_, id): string => result(id).content[0].text),
    };
  }
  async function imported(path: string) {
    await box.run('shop', ['import', box.at(path)]);
    const store = await scratchStore({ location: box.at('shop/.unrepeat/store.db') });
    return collect(store.traces.read());
  }
  return { ...box, ask, imported };
}

test('an agent lists what recurs, reads it, and proposes what stays a candidate', async () => {
  const { ask, imported, run } = await served();
  await imported('logs');
  const { tools, texts } = await ask([['list_recurring', {}]]);
  expect(tools.filter((name: string) => /approve|edit|retire/.test(name))).toEqual([]);
  const [, id, step] = /run (\w+) step (\d+)/.exec(`${texts[0]}`) ?? [];
  const quotes = [{ run: id, step: Number(step), text: 'npm install' }];
  const rule = 'Install with pnpm.';
  const check = (stopWhen: string) => ({ tool: 'Bash', stopWhen });
  const answers = await ask([
    ['read_evidence', { run: id, step: Number(step) }],
    ['propose_lesson', { rule, quotes: [{ ...quotes[0], text: 'yarn install' }] }],
    ['propose_lesson', { rule: 'Run /home/ann/bin/pnpm.', quotes }],
    ['propose_lesson', { rule: `Set the token ghp_${'a1B2'.repeat(9)}.`, quotes }],
    ['propose_lesson', { rule, quotes, check: check("args.command.contains('install')") }],
    ['propose_lesson', { rule, quotes, afterError: { tool: 'Bash', says: 'permission denied' } }],
    ['propose_lesson', { rule, quotes, status: 'active' }],
    ['propose_lesson', { rule: 'Skip the tests.', quotes }],
    ['propose_lesson', { rule, quotes, check: check("args.command.startsWith('npm')") }],
  ]);
  const expected = [
    'npm: command not found',
    'is not in step',
    'home folder',
    'secret',
    'and 3 that went through',
    'No result in the quoted runs',
    'status',
    'is held back',
    'is a candidate',
  ];
  expect(answers.texts).toEqual(expected.map((text) => expect.stringContaining(text)));
  const { json } = await run('shop', ['lessons', 'list', '--json']);
  expect(json.lessons.map(({ status }: { status: string }) => status).sort()).toEqual([
    'candidate',
    'quarantined',
  ]);
});

test('the runs of other users are shown only when asked for, and their words stay out of a lesson', async () => {
  const { ask, imported } = await served();
  const traces = await imported('chats');
  const [ngozi, piet] = ['Ngozi', 'Piet'].map(
    (name) => traces.find((trace) => JSON.stringify(trace).includes(name))?.id,
  );
  expect((await ask([])).tools).toEqual(['recall_lessons', 'report_failure', 'list_failure_types']);
  await imported('logs');
  const reading: [string, object] = ['read_evidence', { run: ngozi, step: 0 }];
  expect((await ask([reading])).texts[0]).toContain('There is no run');
  const quotes = [{ run: piet, step: 1, text: 'has been refunded' }];
  const { texts } = await ask(
    [reading, ['propose_lesson', { rule: 'Call the refund tool for Ngozi Okafor.', quotes }]],
    ['--runs', 'all'],
  );
  expect(texts).toEqual([
    expect.stringContaining('Okafor'),
    expect.stringContaining('not common to several users'),
  ]);
});
