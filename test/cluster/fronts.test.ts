// The commands that need no worker, on a PostgreSQL store.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { servedModel, unrepeat } from '../support/cli.js';
import { readiness } from '../support/probes.js';
import { scratch, scratchStore } from '../support/scratch.js';
import { crashPostgres, scratchPostgres, services } from '../support/services.js';
import { post, provider } from '../support/serving.js';
import { command, eventually } from './fleet.js';
import { clerk, essence, jobs, office, prepare } from './office.js';

async function serve(store: string, ...more: string[]) {
  const server = command(scratch(), ['serve', '--port', '0', '--store', store, '--json', ...more]);
  const { url } = JSON.parse((await once(server.child.stdout, 'data'))[0]);
  const api = async (path: string, body?: unknown) =>
    (await (body ? post(`${url}/api${path}`, body) : fetch(`${url}/api${path}`))).json();
  return { ...server, url, api };
}

test('two servers share what they learn and record, and a proxy serves on through a crash', async () => {
  const [store, upstream] = [scratchPostgres(), await provider()];
  await unrepeat(scratch(), ['import', resolve('examples/house-rules/runs.jsonl'), '--store', store]);
  const plain = await serve(store);
  const proxy = await serve(store, '--upstream', upstream.url, '--candidates');
  expect((await plain.api('/learn', {})).lessons.length).toBeGreaterThan(5);
  async function ask(conversation: string) {
    const body = { messages: [{ role: 'user', content: 'Refund $75 on order 8648.' }] };
    const headers = { 'x-unrepeat-conversation': conversation };
    const response = await post(`${proxy.url}/v1/chat/completions`, body, headers);
    return (await response.json()).choices[0].message.content;
  }
  await eventually(async () => {
    await ask(`try ${upstream.requests.length}`);
    expect(upstream.requests.at(-1)!.text).toContain('times 100');
  });

  try {
    await crashPostgres('halt');
    expect(await ask('meanwhile')).toBe('Done.');
    expect(await Promise.all([plain.url, proxy.url].map(readiness))).toEqual([
      { code: 503, status: 'unready', away: ['store'] },
      { code: 200, status: 'ok' },
    ]);
  } finally {
    await services('start', 'postgres');
  }
  await eventually(async () => expect((await readiness(plain.url)).code).toBe(200));
  await plain.api('/conversations/meanwhile/outcome', { passed: false, feedback: 'In dollars' });
  await ask('last');
  proxy.child.kill('SIGTERM');
  expect((await proxy.ended).status).toBe(0);
  expect(JSON.stringify(await plain.api('/trajectories/meanwhile'))).toMatch(/(?=.*Done\.)(?=.*In dollars)/);
  expect(await plain.api('/trajectories/last')).toMatchObject({ source: { id: 'last' } });
});

test('`mcp` recalls a lesson, and keeps a report', async () => {
  const location = scratchPostgres();
  await prepare('prove', location, 'default');
  const child = spawn(process.execPath, [resolve('dist/cli/main.js'), 'mcp', '--store', location]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function ask(method: string, params: object) {
    send({ id: randomUUID(), method, params });
    return JSON.parse((await lines.next()).value).result;
  }
  const call = async (name: string, given = {}) =>
    (await ask('tools/call', { name, arguments: given })).content[0].text;

  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 't', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  await eventually(async () =>
    expect(await call('recall_lessons', { task: 'Send invoice 7.' })).toContain('INV-'),
  );
  await call('report_failure', { task: 'Hi', feedback: 'Wrong' });
  expect(await call('list_failure_types')).toBe('No failure has a type yet.');
  child.stdin.end();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(await (await scratchStore({ location })).traces.count()).toMatchObject({ failed: 1 });
});

test('`prove` gives what it gives on SQLite', async () => {
  const model = await servedModel(clerk);
  async function proof(store: string) {
    await prepare('prove', store, 'default');
    return essence(
      (await unrepeat(office(), [...jobs.prove, ...model.flags, '--store', store, '--json'])).json,
    );
  }
  const [embedded, served] = await Promise.all(
    [resolve(scratch(), 'store.db'), scratchPostgres()].map(proof),
  );
  expect(served).toMatchObject({ results: [{ proof: { decision: 'helps' } }] });
  expect(served).toEqual(embedded);
});
