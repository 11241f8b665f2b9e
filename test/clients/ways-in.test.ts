import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { collect, scratch, scratchStore } from '../support/scratch.js';
import { clerk, provider } from '../support/serving.js';
import { examples, node22, python, run } from './prerequisites.js';

const onTsx = async () => [
  process.execPath,
  '--import',
  pathToFileURL(resolve('node_modules/tsx/dist/loader.mjs')).href,
];
const onNode22 = async () => [await node22()];
const onPython = async () => [await python()];

const ways = [
  { name: 'AI SDK 6, streamed', file: 'ai-sdk.ts', runner: onTsx },
  { name: 'AI SDK 7', file: 'ai-sdk-7.ts', runner: onNode22 },
  { name: 'AI SDK 7, streamed', file: 'ai-sdk-7.ts', runner: onNode22, env: { STREAM: '1' } },
  { name: "OpenAI's SDK, with Responses", file: 'openai.ts', runner: onTsx },
  { name: "Anthropic's SDK", file: 'anthropic.ts', runner: onTsx },
  { name: 'LangChain', file: 'langchain.ts', runner: onNode22 },
  { name: 'LangGraph', file: 'langgraph.ts', runner: onNode22 },
  { name: "the proxy, with OpenAI's Python client", file: 'proxy.py', runner: onPython, serves: true },
  { name: 'OTLP in protobuf', file: 'opentelemetry.ts', runner: onTsx, serves: true },
  {
    name: 'OTLP in JSON',
    file: 'opentelemetry.ts',
    runner: onTsx,
    serves: true,
    env: { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
  },
  { name: 'MCP', file: 'mcp.ts', runner: onTsx, reportsOnlyFailures: true },
];

it.each(ways)(
  'follows a mistake into the next request through $name',
  async ({ file, runner, serves, env: own, reportsOnlyFailures }) => {
    const cwd = scratch();
    const upstream = await provider(clerk);
    const store = await scratchStore({ location: join(cwd, '.unrepeat/store.db'), agent: 'shop' });
    const server =
      serves &&
      unrepeat(cwd, ['serve', '--agent', 'shop', '--port', '0', '--upstream', upstream.url, '--json']);
    if (server) onTestFinished(async () => void (server.child.kill() && (await server)));
    const said = server && (await new Promise<string>((done) => server.child.stdout.once('data', done)));
    const env = {
      PATH: process.env.PATH,
      OPENAI_API_KEY: 'test',
      OPENAI_BASE_URL: upstream.url,
      ANTHROPIC_API_KEY: 'test',
      ANTHROPIC_BASE_URL: new URL(upstream.url).origin,
      UNREPEAT_URL: said ? JSON.parse(said).url : '',
      MODEL: 'test',
      ...own,
    };
    const [program = '', ...flags] = await runner();
    const attempt = (ticket: string, task: string) =>
      run(program, [...flags, join(examples, file), ticket, task], { cwd, env });
    const counted = (counts: object) => expect.poll(() => store.traces.count()).toEqual(counts);

    const first = await attempt('ticket/1', 'Send invoice 7227.');
    expect(first.stderr).not.toContain('Unrepeat');
    await counted({ passed: 0, failed: 1, unknown: 0 });
    const [failure] = await collect(store.traces.read());
    expect(failure?.source.id).toBe('ticket/1');
    expect(failure?.trajectory.steps.flatMap(({ calls = [] }) => calls)).toMatchObject([
      { name: 'send_invoice', arguments: { invoice: '7227' } },
    ]);
    expect(failure?.trajectory.steps.filter(({ result }) => result)).toMatchObject([
      { result: { name: 'send_invoice' } },
    ]);
    if (!reportsOnlyFailures) {
      expect(first.stdout).toContain('That is all I can do.');
      expect(failure?.trajectory).toMatchObject({
        output: 'That is all I can do.',
        model: expect.any(String),
        tools: [{ parameters: { required: ['invoice'] } }],
      });
      expect(failure?.trajectory.usage?.outputTokens).toBeGreaterThan(0);
    }

    // An error is quoted only once several users have met it.
    const { id: _id, taskKey: _taskKey, ...trace } = failure!;
    const others = ['8110', '9342'].map((invoice) =>
      JSON.parse(JSON.stringify(trace).replaceAll('7227', invoice).replaceAll('ticket/1', invoice)),
    );
    await store.traces.add(others);
    const { json } = await unrepeat(cwd, ['learn', '--agent', 'shop', '--json']);
    const [lesson] = json.lessons;
    expect(lesson.text).toContain('INV-');
    await unrepeat(cwd, ['lessons', 'approve', '--all', '--agent', 'shop']);

    const { length } = upstream.requests;
    const second = await attempt('ticket/2', 'Send invoice 3140.');
    for (const { text } of upstream.requests.slice(length))
      expect(text.split(JSON.stringify(lesson.text).slice(1, -1))).toHaveLength(2);
    expect(second.stdout).not.toContain('Lessons from earlier tasks');
    if (reportsOnlyFailures)
      return expect(second.stdout).toMatch(/^Sent INV-3140\.\n- send_invoice rejected/);
    await counted({ passed: 1, failed: 3, unknown: 0 });
    const [pass] = await collect(store.traces.read({ passed: true }));
    expect(await store.lessons.exposures(pass?.id ?? '')).toEqual([
      { lesson: lesson.id, version: 2, shown: true, probability: 1 },
    ]);
  },
);

it('reflects and guards through LangChain', async () => {
  const upstream = await provider((request) =>
    request.messages[0]?.text.includes('choose your next move')
      ? 'I will send INV-7227.\nMove: change-plan'
      : request.messages.at(-1)?.text.includes('<advice>')
        ? { calls: [{ name: 'send_invoice', arguments: { invoice: 'INV-7227' } }] }
        : clerk(request),
  );
  const env = {
    PATH: process.env.PATH,
    OPENAI_API_KEY: 'test',
    OPENAI_BASE_URL: upstream.url,
    MODEL: 'test',
  };
  const { stdout } = await run(await node22(), [join(examples, 'watch.ts')], { cwd: scratch(), env });
  expect(stdout).toMatch(/approval: go-on\ntool-error: change-plan\napproval: go-on\n.*Sent INV-7227/s);
  expect(stdout).not.toContain('<advice>');
});

it("gives types that each client's own accept", async () => {
  const { stdout } = await run('npx', ['tsc', '--project', examples]).catch((error) => error);
  expect(stdout).toBe('');
});
