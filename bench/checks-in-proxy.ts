// What 100 checks add to the proxy's CPU time for a request, against the same 100 lessons without their checks.
// Requests are streamed, of 16 KB and more, in conversations of 10. Every other reply calls one of ten tools, which have ten checks each. None fires.
// Usage: npm run build && npx tsx bench/checks-in-proxy.ts [rounds = 14] [conversations in a round = 20]
// The provider answers at once.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { openStore } from '../src/platform/store/open-store.js';

const rounds = Number(process.argv[2] ?? 14);
const conversations = Number(process.argv[3] ?? 20);
const warmUpRounds = 6;
const names = Array.from({ length: 10 }, (_, at) => `change_${at}`);
const tools = names.map((name) => ({ type: 'function', function: { name, parameters: { type: 'object' } } }));
const system = 'Answer each customer in short plain sentences, and look things up before you act. '.repeat(
  185,
);
const words = Array.from({ length: 20 }, () => 'word ');

const callAt = (turn: number, id: string) => ({
  id: `call_${turn}`,
  type: 'function',
  function: { name: names[turn % names.length], arguments: JSON.stringify({ id }) },
});
const event = (delta: object, finish_reason: string | null = null): string =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', model: 'm', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

let asked = 0;
const upstream = createServer(async (request, response) => {
  const { messages } = JSON.parse(await text(request));
  const { role, content } = messages.at(-1);
  asked++;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const word of words) response.write(event({ content: word }));
  if (role === 'user')
    response.write(
      event({ tool_calls: [{ index: 0, ...callAt(messages.length, content.split(' ').at(-1)) }] }),
    );
  response.end(`${event({}, role === 'user' ? 'tool_calls' : 'stop')}data: [DONE]\n\n`);
}).listen(0, '127.0.0.1');
await once(upstream, 'listening');

const tellCpu = `data:text/javascript,import { isMainThread } from 'node:worker_threads'; if (isMainThread) process.on('message', () => process.send(process.cpuUsage()))`;

async function proxyWith(location: string, hasChecks: boolean) {
  const store = await openStore({ location, blocking: true });
  for (let at = 0; at < 100; at++) {
    const stopWhen = `calls.exists(c, c.args.id == args.id && c.result.status == 'state ${at}')`;
    const check = hasChecks ? { tool: names[at % names.length], stopWhen } : undefined;
    const rule = `Leave alone what is in state ${at}.`;
    await store.lessons.add(`l${at}`, { rule, check, evidence: [], author: 'person', status: 'active' });
  }
  const base = `http://127.0.0.1:${(upstream.address() as AddressInfo).port}`;
  const args = ['serve', '--port', '0', '--upstream', base, '--store', location, '--json'];
  const child = fork('dist/cli/main.js', args, {
    execArgv: ['--import', tellCpu],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const [line] = await once(child.stdout as NodeJS.ReadableStream, 'data');
  async function cpuMs(): Promise<number> {
    child.send('cpu');
    const [{ user, system }] = await once(child, 'message');
    return (user + system) / 1000;
  }
  return { child, store, url: JSON.parse(line).url as string, cpuMs };
}

async function converse(url: string, id: string, status = 'open'): Promise<void> {
  const messages: object[] = [{ role: 'system', content: system }];
  async function send(): Promise<void> {
    const body = JSON.stringify({ model: 'm', stream: true, tools, messages });
    const response = await fetch(`${url}/v1/chat/completions`, {
      method: 'POST',
      body,
      headers: { 'x-unrepeat-conversation': id },
    });
    if (!(await response.text()).endsWith('[DONE]\n\n')) throw new Error('A reply was not whole.');
  }
  for (let turn = 0; turn < 5; turn++) {
    messages.push({ role: 'user', content: `Please change order ${id}` });
    await send();
    const call = callAt(messages.length, id);
    messages.push(
      { role: 'assistant', content: words.join(''), tool_calls: [call] },
      { role: 'tool', tool_call_id: call.id, content: JSON.stringify({ id, status }) },
    );
    await send();
    messages.push({ role: 'assistant', content: words.join('') });
  }
}

const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
const proxies = [
  await proxyWith(join(folder, 'plain.db'), false),
  await proxyWith(join(folder, 'checked.db'), true),
];
try {
  // The two take turns, so that whatever else the machine does falls on both.
  async function cpuAfter(from: number, count: number): Promise<number[]> {
    for (let round = from; round < from + count; round++)
      for (const { url } of round % 2 ? proxies : proxies.toReversed())
        await Promise.all(Array.from({ length: conversations }, (_, at) => converse(url, `${round}-${at}`)));
    await new Promise((done) => setTimeout(done, 1000)); // The last turns are still to be stored.
    return Promise.all(proxies.map(({ cpuMs }) => cpuMs()));
  }
  const before = await cpuAfter(0, warmUpRounds);
  const after = await cpuAfter(warmUpRounds, rounds);
  if (asked !== 2 * (warmUpRounds + rounds) * conversations * 10) throw new Error('A check fired.');
  for (const { store } of proxies)
    if ((await store.traces.count()).unknown !== (warmUpRounds + rounds) * conversations)
      throw new Error('A conversation was not recorded.');
  asked = 0;
  await converse(proxies[1]?.url ?? '', 'stopped', 'state 6');
  if (asked <= 10) throw new Error('The checks do not run.');

  const [plain = 0, checked = 0] = after.map(
    (ms, at) => (ms - (before[at] ?? 0)) / (rounds * conversations * 10),
  );
  console.table({
    'no checks': { 'CPU ms a request': Number(plain.toFixed(3)) },
    '100 checks': {
      'CPU ms a request': Number(checked.toFixed(3)),
      ratio: Number((checked / plain).toFixed(3)),
    },
  });
} finally {
  for (const { child } of proxies) child.kill('SIGKILL');
  await Promise.all(proxies.map(({ child }) => once(child, 'exit')));
  await Promise.all(proxies.map(({ store }) => store.close()));
  upstream.close();
  upstream.closeAllConnections();
  rmSync(folder, { recursive: true });
}
