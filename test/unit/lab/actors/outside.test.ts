import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { toContext } from '../../../../src/core/context.js';
import { outsideAgent } from '../../../../src/lab/run/outside-agent.js';
import { servedModel } from '../../../support/cli.js';
import { lab } from '../compare/support.js';

const task = { id: 'a', input: 'Café `date` $(date)' };
const attempt = async (actor, settings = {}, context = {}) =>
  (await outsideAgent({ tasks: '', actor, ...settings }))!(task, toContext({ emit() {}, ...context }));

function setEnv(values) {
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

describe('a command', () => {
  test('gets the task as data, and one seed for every method', async () => {
    const echo = `command:printf '{"output":"ok","state":%s}' "$(cat)"`;
    const sent = async (...path) => (await attempt(echo, {}, { advice: 'Slowly.', path })).state;
    const request = await sent('method:a', 'trial:1');

    expect(request).toEqual({
      task,
      advice: 'Slowly.',
      instructions: '',
      temperature: null,
      seed: expect.any(Number),
    });
    expect(await sent('method:b', 'trial:1')).toEqual(request);
    expect((await sent('method:a', 'trial:2')).seed).not.toBe(request.seed);
  });

  test.each([
    String.raw`\357\273\277{\r\n "output": "42", "steps": null, "usage": null\r\n}\r\n`,
    String.raw`loading\n{"output": "42", "steps": []}\n\n`,
    '{"output": "42", "state": {"mean": NaN}}',
  ])('may reply %s', async (reply) => {
    expect(await attempt(`command:printf '${reply}'`)).toMatchObject({
      output: '42',
      steps: [{}, { text: '42' }],
    });
  });

  test('gets no key unless it is named', async () => {
    setEnv({ AGENT_API_KEY: 'open-sesame' });
    const leak = `command:printf '{"output":"%s"}' "$AGENT_API_KEY"`;
    expect((await attempt(leak)).output).toBe('');
    expect((await attempt(leak, { passEnv: ['AGENT_API_KEY'] })).output).toBe('open-sesame');
    await expect(attempt(leak, { passEnv: ['NOT_SET_ANYWHERE'] })).rejects.toThrow(/--pass-env/);
  });

  test('that crashes or hangs has failed', async () => {
    expect(await attempt('command:echo oops >&2; exit 3')).toMatchObject({
      ending: 'crashed',
      output: 'The agent exited with 3. oops',
    });
    expect(await attempt('command:sleep 60', { timeoutMs: 20 })).toMatchObject({ ending: 'crashed' });
  });

  test.each([
    ['exit 75', { kind: 'overloaded' }],
    ['echo 42', { kind: 'rejected', message: expect.stringContaining('It ended "42"') }],
    [`echo '{"output":"","steps":[{"role":"user"}]}'`, { message: expect.stringContaining('steps.0.text') }],
    ['./no-such-agent', { name: 'UsageError' }],
    [' ', { name: 'UsageError' }],
  ])('%s gives no verdict', async (line, error) => {
    await expect(attempt(`command:${line}`)).rejects.toMatchObject(error);
  });
});

describe('a URL', () => {
  test('gets its token, and a 500 is a failed attempt', async () => {
    setEnv({ UNREPEAT_ACTOR_TOKEN: 'abc' });
    const url = await serve((request, response) =>
      response.writeHead(500).end(request.headers.authorization),
    );
    expect(await attempt(url)).toMatchObject({
      ending: 'crashed',
      output: expect.stringContaining('Bearer abc'),
    });
  });

  test.each([
    [429, 'throttled'],
    [503, 'overloaded'],
    [404, 'rejected'],
    [307, 'rejected'],
  ])('that answers %i gives no verdict', async (status, kind) => {
    const url = await serve((_, response) => response.writeHead(status, { location: '/again' }).end());
    await expect(attempt(url)).rejects.toMatchObject({ kind });
  });

  test('that is silent, or hangs up, gives no verdict', async () => {
    const url = await serve((request) => request.url === '/drop' && request.socket.destroy());
    await expect(attempt(url, { timeoutMs: 20 })).rejects.toMatchObject({ kind: 'timeout' });
    await expect(attempt(`${url}drop`)).rejects.toMatchObject({ kind: 'unreachable' });
  });
});

test.each(['command', 'server'])('the Python example is compared as a %s', async (form) => {
  const example = resolve('examples/any-language/agent.py');
  const model = await servedModel(({ messages }) =>
    messages[1].content.includes('failed') ? 'Canberra' : 'Sydney',
  );
  setEnv({ AGENT_URL: model.url, no_proxy: '127.0.0.1' });
  let actor = `command:python3 "${example}"`;
  if (form === 'server') {
    const child = spawn('python3', [example, '--serve', '0']);
    onTestFinished(() => void child.kill());
    actor = `${await once(child.stdout, 'data')}`.trim();
  }
  const { run } = await lab({});
  const tasks = 'examples/any-language/tasks.csv';
  const report = await run({ tasks, actor, limit: 1, methods: ['single', 'last-attempt'] });

  expect(report.methods).toMatchObject([
    { final: { passed: 0 }, tokensPerTask: 15 },
    { final: { passed: 1 }, tokensPerTask: 30 },
  ]);
  expect(model.requests).toHaveLength(2);
});
