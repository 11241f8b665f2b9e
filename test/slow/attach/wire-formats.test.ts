import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { describe, expect, it } from 'vitest';
import { call, parameters, rule, shopAgent, storeWithCheck, toolNames } from '../../support/checked-shop.js';
import { hostedProvider } from '../../support/hosted-provider.js';
import { listening, post, provider, scratchServer, storeWith } from '../../support/serving.js';
import { wayIn, ways } from '../../support/ways-in.js';

const task = 'Refund order A1.';
const shipped = { status: 'shipped' };
const looking = { name: 'get_order', input: { id: 'A1' } };
const gemini = {
  contents: [
    { parts: [{ text: task }] },
    { role: 'model', parts: [{ functionCall: { name: 'get_order', args: looking.input } }] },
    { role: 'user', parts: [{ functionResponse: { name: 'get_order', response: shipped } }] },
  ],
  tools: [{ functionDeclarations: toolNames.map((name) => ({ name, parameters })) }],
};
const claude = {
  messages: [
    { role: 'user', content: task },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'a', ...looking }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: JSON.stringify(shipped) }] },
  ],
  tools: toolNames.map((name) => ({ name, input_schema: parameters })),
};
const converse = {
  messages: [
    { role: 'user', content: [{ text: task }] },
    { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', ...looking } }] },
    { role: 'user', content: [{ toolResult: { toolUseId: 'a', content: [{ json: shipped }] } }] },
  ],
  toolConfig: { tools: toolNames.map((name) => ({ toolSpec: { name, inputSchema: { json: parameters } } })) },
};
const vertex = '/v1/projects/p/locations/global/publishers/anthropic/models/claude';
const routes = [
  ['/v1beta/models/gemini:generateContent', gemini, 'gemini'],
  ['/v1beta/models/gemini:streamGenerateContent?alt=sse', gemini, 'gemini'],
  ['/v1beta/models/gemini:streamGenerateContent', gemini, 'gemini'],
  [`${vertex}:rawPredict`, claude, 'claude'],
  [`${vertex}:streamRawPredict`, claude, 'claude'],
  ['/model/claude/invoke', claude, 'claude'],
  ['/model/claude/invoke-with-response-stream', claude, 'claude'],
  ['/model/claude%3A0/converse', converse, 'claude:0'],
  ['/model/llama/converse-stream', converse, 'llama'],
] as const;
const declining = { watch: { guards: { cancel_order: 'approval' }, approve: () => false } } as const;
const callsIn = ({ trajectory }) =>
  trajectory.steps.flatMap(({ calls = [] }) => calls.map(({ name }) => name));

describe.each(ways)('through the %s', (way) => {
  it.each(routes)('%s gets lessons, checks and a record', async (path, body, model) => {
    const stored = await storeWithCheck();
    await stored.store.lessons.add('cents', {
      rule: 'Refund in cents.',
      evidence: [],
      author: 'person',
      status: 'active',
    });
    const upstream = await hostedProvider(({ messages }) =>
      messages.at(-1)?.text.includes(rule)
        ? { text: 'Shipped.', calls: [call('start_return')] }
        : { calls: [call('cancel_order')] },
    );
    const { origin, send, runs, warnings } = await wayIn(way, upstream.origin, stored);
    const reply = await (await post(origin + path, body, {}, send)).text();
    expect(upstream.requests.map((request) => request.path)).toEqual([path, path]);
    expect(JSON.stringify(upstream.requests[0].body)).toMatch(/in cents.*Refund order A1/);
    expect(reply).not.toContain('cancel_order');
    const [run, ...others] = await runs();
    expect([callsIn(run), others]).toEqual([['get_order', 'start_return'], []]);
    expect(run.trajectory).toMatchObject({
      task: { input: task },
      model,
      usage: { outputTokens: expect.any(Number) },
    });
    expect(run.trajectory.tools[0].parameters).toEqual(parameters);
    expect(run.trajectory.steps.at(-1)).toMatchObject({ text: 'Shipped.', calls: [call('start_return')] });
    expect(warnings.join()).not.toContain('unread');
  });

  it.each(routes)('%s brings no call past an approval guard', async (path, body) => {
    const upstream = await hostedProvider(() => ({ calls: [call('cancel_order')] }));
    const { origin, send } = await wayIn(way, upstream.origin, await storeWith(), declining);
    const response = await post(origin + path, body, {}, send);
    expect([response.status, (await response.json()).error.message]).toEqual([
      403,
      expect.stringContaining('not approved'),
    ]);
  });

  it("guards Gemini's other candidates, and refuses a guarded tool that Gemini runs", async () => {
    const parts = [{ text: 'Hello.' }, { functionCall: { name: 'cancel_order', args: {} } }];
    const candidates = parts.map((part) => ({ content: { parts: [part] }, finishReason: 'STOP' }));
    const upstream = await listening((_, response) => response.end(JSON.stringify({ candidates })));
    const watch = { ...declining.watch, guards: { '*': 'approval' } } as const;
    const { origin, send } = await wayIn(way, upstream, await storeWith(), { watch });
    const ask = async (body) => (await post(origin + routes[0][0], body, {}, send)).text();
    expect(await ask(gemini)).toContain('not approved');
    expect(await ask({ ...gemini, tools: [{ codeExecution: {} }] })).toContain('runs code_execution itself');
  });

  it('advises a Gemini request that has one message in place of a list', async () => {
    const upstream = await hostedProvider(() => 'Done.');
    const { origin, send } = await wayIn(way, upstream.origin, await storeWith('Refund in cents.'));
    await post(origin + routes[0][0], { contents: { role: 'user', parts: { text: task } } }, {}, send);
    expect(upstream.requests[0].body.contents[0].parts[0].text).toMatch(/in cents.*A1\.$/s);
  });

  it.each([false, true])("the AI SDK's Google provider makes one run (streamed: %s)", async (isStreamed) => {
    const upstream = await hostedProvider(shopAgent());
    const stored = await storeWithCheck({ tool: 'cancel_order', stopWhen: "args.id == 'A1'" });
    const { origin, send, runs } = await wayIn(way, `${upstream.origin}/v1beta`, stored);
    const model = createGoogleGenerativeAI({ apiKey: 'k', baseURL: `${origin}/v1beta`, fetch: send })(
      'gemini',
    );
    const tool = { inputSchema: jsonSchema(parameters as never), execute: async () => shipped };
    const tools = Object.fromEntries(toolNames.map((name) => [name, tool]));
    const result = await (isStreamed ? streamText : generateText)({
      model,
      tools,
      prompt: task,
      stopWhen: stepCountIs(5),
    });
    expect(await result.text).toBe('Done.');
    expect((await runs()).map(callsIn)).toEqual([['get_order', 'log_contact', 'start_return']]);
  });

  const chat = JSON.stringify({ messages: [{ role: 'user', content: task }] });
  const packed = (origin, encoding, body, send) =>
    send(`${origin}/v1/chat/completions`, {
      method: 'POST',
      body,
      headers: { 'content-encoding': encoding },
    });

  it('reads a compressed request, and sends it plain only if it has changed', async () => {
    const upstream = await provider();
    const { origin, send, runs } = await wayIn(way, upstream.url, await storeWith('Refund in cents.'));
    const bodies = [
      ['gzip', gzipSync(chat)],
      ['deflate', deflateSync(chat)],
      ['deflate', deflateRawSync(chat)],
      ['gzip, BR', brotliCompressSync(gzipSync(chat))],
      ['gzip', gzipSync(chat.replace(task, 'Hello'))],
    ];
    for (const [encoding, body] of bodies) await (await packed(origin, encoding, body, send)).text();
    expect(
      upstream.requests.map(({ text, headers }) => [text.includes('in cents'), headers['content-encoding']]),
    ).toEqual([...Array(4).fill([true, undefined]), [false, 'gzip']]);
    expect(await runs()).toHaveLength(5);
  });

  it('stops decompressing at its limit', async () => {
    const upstream = await listening((_, response) => response.end('{}'));
    const { origin, send, warnings } = await wayIn(way, upstream, await storeWith());
    // A zstd frame of 8,000 blocks, each of one byte 131,072 times.
    const body = Buffer.from(`28b52ffd0038${'02001020'.repeat(8000)}03001020`, 'hex');
    expect((await packed(origin, 'zstd', body, send)).status).toBe(way === 'proxy' ? 413 : 200);
    expect(warnings.join()).toMatch(way === 'proxy' ? /over 1 MiB/ : /over 64 MiB/);
  });

  it.each([
    ['/model/m/converse', converse, { authorization: 'AWS4-HMAC-SHA256 x' }, 'AWS Signature 4'],
    ['/model/llama/invoke', { prompt: '<|begin_of_text|>Refund' }, {}, 'has no messages'],
    ['/v1/chat/completions', claude, { 'content-encoding': 'gzip' }, 'not valid gzip'],
    ['/v1/chat/completions', claude, { 'content-encoding': 'lz4' }, 'none of gzip'],
    ['/v1/completions', { prompt: task }, {}, 'not one that unrepeat reads'],
  ])(
    '%s %#, which is not read, passes whole with one warning, or is refused',
    async (path, body, headers, cause) => {
      const upstream = await listening((request, response) => request.pipe(response));
      const init = { method: 'POST', headers, body: Buffer.from(JSON.stringify(body)) };
      const open = await wayIn(way, upstream, await storeWith('Refund in cents.'));
      for (const _ of [1, 2]) expect(await (await open.send(open.origin + path, init)).json()).toEqual(body);
      expect(open.warnings).toEqual([expect.stringContaining(cause)]);
      const { origin, send } = await wayIn(way, upstream, await storeWith(), declining);
      const refused = await send(origin + path, init);
      expect([refused.status, await refused.text()]).toEqual([403, expect.stringContaining(cause)]);
    },
  );
});

it("the proxy takes its token as Azure's or Google's key, and does not pass it on", async () => {
  const upstream = await hostedProvider(() => 'Done.');
  const token = 'a-token-of-sixteen';
  const { url } = await scratchServer({ upstream: upstream.origin, token, memory: { store: ':memory:' } });
  const statusWith = async (headers) => (await post(url + routes[0][0], gemini, headers)).status;
  expect([
    await statusWith({}),
    await statusWith({ 'api-key': token }),
    await statusWith({ 'x-goog-api-key': token }),
  ]).toEqual([401, 200, 200]);
  expect(JSON.stringify(upstream.requests)).not.toContain(token);
});
