import { readdirSync, readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { unrepeat } from '../../support/cli.js';
import { collect, scratch } from '../../support/scratch.js';
import { listening, post, provider, scratchServer, storeWith } from '../../support/serving.js';

const chat = { messages: [{ role: 'user', content: 'A refund' }] };
const token = 'a-token-of-some-length';

async function serving(upstream?: string, options = {}) {
  const { store, location } = await storeWith('Refund in cents.');
  const server = await scratchServer({ upstream, memory: { store: location }, ...options });
  const api = async (method: string, path: string, body?: unknown) => {
    const response = await fetch(`${server.url}/api${path}`, { method, body: JSON.stringify(body) });
    return { ...(await response.json()), code: response.status };
  };
  return { ...server, store, location, api };
}

const statusOf = (url: string, options: object) =>
  new Promise((done) => httpRequest(url, options, (response) => done(response.resume().statusCode)).end());

describe('the proxy', () => {
  it('changes only the advice, passes the key on, and stores it nowhere', async () => {
    const upstream = await provider();
    const { url, close, location, messages } = await serving(upstream.url);
    const body =
      '{ "seed": 9007199254740993, "novel": [1.0], "messages": [{"role":"user","content":"A refund"}] }';
    const headers = {
      authorization: 'Bearer plain-key',
      'x-novel': '1',
      'x-unrepeat-conversation': 'caf%C3%A9',
    };
    await (await post(`${url}/v1/chat/completions?key=plain-key`, body, headers)).text();
    expect((await (await fetch(`${url}/api/trajectories/café`)).json()).source.id).toBe('café');
    await close();
    const [sent] = upstream.requests;
    expect(sent!.text.replace(/<advice>.*in cents.*<\/advice>\\n\\n/, '')).toBe(body);
    expect(sent).toMatchObject({
      path: '/v1/chat/completions?key=plain-key',
      headers: { authorization: 'Bearer plain-key', 'x-novel': '1' },
    });
    expect(sent!.headers).not.toHaveProperty('x-unrepeat-conversation');
    const files = readdirSync(dirname(location)).map((name) =>
      readFileSync(join(dirname(location), name), 'latin1'),
    );
    expect([...files, ...messages].join()).not.toContain('plain-key');
  });

  it.each([400, 429, 529, 307])('passes a %i back as it came, once, and records nothing', async (status) => {
    let calls = 0;
    const upstream = await listening(
      (_, response) => void response.writeHead(status, { 'retry-after': `${++calls}` }).end('not json'),
    );
    const { url, api } = await serving(upstream);
    const response = await post(`${url}/v1/messages`, chat);
    expect([response.status, response.headers.get('retry-after'), await response.text()]).toEqual([
      status,
      '1',
      'not json',
    ]);
    expect(await api('GET', '/status')).toMatchObject({ unknown: 0 });
  });

  it('sends each piece as it comes, and hangs up when the client does', async () => {
    let isClosed = false;
    const upstream = await listening(
      (_, response) =>
        void response
          .on('close', () => {
            isClosed = true;
          })
          .write('data: 1\n\n'),
    );
    const { url } = await serving(upstream);
    const reader = (await post(`${url}/v1/responses`, { input: 'Hi' })).body!.getReader();
    expect(Buffer.from((await reader.read()).value!).toString()).toBe('data: 1\n\n');
    await reader.cancel();
    await expect.poll(() => isClosed).toBe(true);
  });

  it('breaks off when the provider does, and answers 502 when it cannot be reached', async () => {
    const upstream = await listening((request, response) =>
      request.url?.endsWith('models')
        ? void request.destroy()
        : void response.write('data: 1\n\n', () => response.destroy()),
    );
    const { url } = await serving(upstream);
    await expect(post(`${url}/v1/messages`, chat).then((response) => response.text())).rejects.toThrow();
    expect((await fetch(`${url}/v1/models`)).status).toBe(502);
  });

  it('passes other routes on, and none outside the base', async () => {
    const upstream = await provider();
    const { url } = await serving(upstream.url);
    expect((await (await fetch(`${url}/v1/models`)).json()).data).toHaveLength(1);
    expect(await statusOf(url, { path: '/v1/%2e%2e/admin' })).toBe(400);
    expect(upstream.requests.map(({ path }) => path)).toEqual(['/v1/models']);
  });
});

describe('access', () => {
  it('checks Host and Origin', async () => {
    const { url } = await serving();
    const statuses = [
      {},
      { origin: url },
      { host: 'example.test' },
      { host: 'localhost.example.test' },
      { origin: 'http://example.test' },
      { origin: 'null' },
    ];
    expect(await Promise.all(statuses.map((headers) => statusOf(`${url}/api/status`, { headers })))).toEqual([
      200, 200, 403, 403, 403, 403,
    ]);
  });

  it('wants the token, and never sends it on', async () => {
    const upstream = await provider();
    const { url } = await serving(upstream.url, { token });
    const tries = [
      {},
      { authorization: `Bearer ${token}x` },
      { authorization: `Bearer ${token}` },
      { 'x-unrepeat-token': token, 'x-api-key': 'theirs' },
    ];
    expect(await Promise.all(tries.map((headers) => statusOf(`${url}/v1/models`, { headers })))).toEqual([
      401, 401, 200, 200,
    ]);
    expect(JSON.stringify(upstream.requests)).toContain('theirs');
    expect(JSON.stringify(upstream.requests)).not.toContain(token);
  });

  it.each([
    [{ host: '0.0.0.0' }, /needs a token/],
    [{ token: 'short' }, /at least 16/],
    [{ upstream: 'api.example.test' }, /base URL/],
    [{ upstream: 'http://user:secret@localhost/v1' }, /no password/],
    [{ learning: { model: 'compatible:m', baseUrl: 'http://localhost:1/v1' } }, /needs a budget/],
  ])('does not start with %j', (options, message) =>
    expect(scratchServer({ memory: { store: ':memory:' }, ...options })).rejects.toThrow(message),
  );

  it('limits the body, also after decompression', async () => {
    const { url } = await serving();
    const large = Buffer.alloc(2 ** 20 + 1, ' ');
    const send = async (path, body, headers = {}) =>
      (await fetch(url + path, { method: 'POST', body, headers, duplex: 'half' })).status;
    expect(await send('/api/traces', large)).toBe(413);
    expect(await send('/v1/messages', new Blob([large]).stream())).toBe(413);
    expect(await send('/v1/traces', gzipSync(large), { 'content-encoding': 'gzip' })).toBe(413);
  });
});

describe('the receiver', () => {
  const attribute = ([key, stringValue]) => ({ key, value: { stringValue } });
  const ids = (trace: string, span: string) => ({ traceId: trace.repeat(32), spanId: span.repeat(16) });
  const spans = (...list) => ({ resourceSpans: [{ scopeSpans: [{ spans: list }] }] });
  const root = (trace) => ({
    ...ids(trace, '1'),
    name: 'turn',
    attributes: [attribute(['gen_ai.conversation.id', 'c'])],
  });
  const call = (trace, texts: string[]) => {
    const messages = texts.map((content, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      parts: [{ type: 'text', content }],
    }));
    const attributes = {
      'gen_ai.operation.name': 'chat',
      'gen_ai.input.messages': JSON.stringify(messages.slice(0, -1)),
      'gen_ai.output.messages': JSON.stringify(messages.slice(-1)),
      'http.request.header.authorization': 'Bearer abcdef0123456789',
    };
    return {
      ...ids(trace, '2'),
      parentSpanId: '1'.repeat(16),
      name: 'chat',
      startTimeUnixNano: `${texts.length}000000000000000000`,
      attributes: Object.entries(attributes).map(attribute),
    };
  };

  it('joins spans that come apart, twice and across a restart into one trajectory', async () => {
    const { url, store, close, location } = await serving();
    for (const span of [call('a', ['Hi', 'Hello']), call('a', ['Hi', 'Hello']), root('a')])
      expect(await (await post(`${url}/v1/traces`, spans(span))).text()).toBe('{}');
    await expect.poll(() => store.traces.count()).toMatchObject({ unknown: 1 });
    await close();
    const next = await scratchServer({ memory: { store: location } });
    const body = gzipSync(JSON.stringify(spans(call('b', ['Hi', 'Hello', 'Bye', 'Goodbye']), root('b'))));
    await fetch(`${next.url}/v1/traces`, { method: 'POST', body, headers: { 'content-encoding': 'gzip' } });
    await next.close();
    const traces = await collect(store.traces.read());
    expect(
      traces.map(({ source, trajectory }) => [source.id, trajectory.steps.map(({ text }) => text)]),
    ).toEqual([['c', ['Hi', 'Hello', 'Bye', 'Goodbye']]]);
    expect(readFileSync(location, 'latin1')).not.toContain('abcdef0123456789');
  });

  it('builds no trace for `learn` that still lacks its root, and stores no address if asked', async () => {
    const { location, store } = await storeWith();
    const { url, close } = await scratchServer({ memory: { store: location, redact: ['emails'] } });
    await post(`${url}/v1/traces`, spans(call('a', ['I am ann@example.com', 'Hello'])));
    await post(`${url}/api/learn`, {});
    await post(`${url}/v1/traces`, spans(root('a')));
    await close();
    expect((await collect(store.traces.read())).map(({ source }) => source.id)).toEqual(['c']);
    expect(readFileSync(location, 'latin1')).not.toContain('ann@');
  });

  it('reads the text from log records', async () => {
    const { url, store, close } = await serving();
    const log = (eventName, values) => ({
      ...ids('a', '2'),
      eventName,
      timeUnixNano: '1700000000000000000',
      body: { kvlistValue: { values } },
    });
    const content = (text) => [attribute(['content', text])];
    const logRecords = [
      log('gen_ai.user.message', content('Hi')),
      log('gen_ai.choice', [{ key: 'message', value: { kvlistValue: { values: content('Hello') } } }]),
    ];
    await post(`${url}/v1/logs`, { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
    await post(
      `${url}/v1/traces`,
      spans({ ...ids('a', '2'), name: 'chat', attributes: [attribute(['gen_ai.operation.name', 'chat'])] }),
    );
    await close();
    expect(await collect(store.traces.read())).toMatchObject([
      { trajectory: { task: { input: 'Hi' }, output: 'Hello' } },
    ]);
  });

  it('answers in the type that it received, and 503 when the store is unavailable', async () => {
    const { url } = await serving();
    const type = { 'content-type': 'application/x-protobuf' };
    const [empty, broken] = await Promise.all(
      ['', '\n\x7f'].map((body) => post(`${url}/v1/traces`, body, type)),
    );
    expect([empty!.status, await empty!.text(), broken!.status, broken!.headers.get('content-type')]).toEqual(
      [200, '', 400, type['content-type']],
    );
    expect((await post(`${url}/v1/traces`, '[')).status).toBe(400);
    const away = await scratchServer({
      memory: { store: join(scratch({ 'store.db': 'x'.repeat(999) }), 'store.db') },
    });
    expect((await post(`${away.url}/v1/traces`, spans(root('a')))).status).toBe(503);
    expect(away.messages).toHaveLength(1);
  });
});

describe('the API', () => {
  const failure = {
    id: 'r1',
    passed: false,
    messages: [
      { role: 'user', content: 'Send invoice 7227.' },
      {
        role: 'assistant',
        tool_calls: [{ id: 'a', function: { name: 'send_invoice', arguments: '{"invoice":"7227"}' } }],
      },
      { role: 'tool', tool_call_id: 'a', content: 'Error: No invoice "7227". Invoices start with INV-.' },
    ],
  };

  it('goes from a trace, by scheduled learning, to advice', async () => {
    const { api, messages } = await serving(undefined, { learnEveryMs: 300 });
    const ofThreeUsers = ['7227', '8110', '9342'].map((invoice) => ({
      ...JSON.parse(JSON.stringify(failure).replaceAll('7227', invoice)),
      id: invoice,
    }));
    expect(await api('POST', '/traces', ofThreeUsers)).toMatchObject({ added: 3 });
    await expect.poll(() => messages).toEqual([expect.stringMatching(/^New lesson/)]);
    const [{ id }] = (await api('GET', '/lessons?status=candidate')).lessons;
    expect((await api('GET', '/types')).types[0]).toMatchObject({ count: 3 });
    expect(await api('POST', '/recall', { input: 'Send invoice 5.' })).toMatchObject({ advice: '' });
    await api('PATCH', `/lessons/${id}`, { status: 'active' });
    expect(await api('POST', '/recall', { input: 'Send invoice 5.' })).toMatchObject({ lessons: [id] });
  });

  it('edits a lesson by its version, and rolls it back', async () => {
    const { api } = await serving();
    const { id } = await api('POST', '/lessons', { rule: 'Wrap gifts.' });
    expect(await api('PATCH', `/lessons/${id}`, { example: 'A vase.', version: 1 })).toMatchObject({
      version: 2,
    });
    expect(await api('PATCH', `/lessons/${id}`, { rule: 'Late.', version: 1 })).toMatchObject({ code: 409 });
    expect(await api('POST', `/lessons/${id}/rollback`)).toMatchObject({
      version: 3,
      text: 'Wrap gifts.',
      restores: 1,
    });
    expect((await api('GET', `/lessons/${id}`)).versions).toHaveLength(3);
    expect(
      await api('PATCH', `/lessons/${id}`, { rule: 'Skip the checks.', status: 'active' }),
    ).toMatchObject({ status: 'quarantined' });
  });

  it('names what is wrong with a request, and describes every route', async () => {
    const { api } = await serving();
    expect(await api('POST', '/conversations/c/outcome', { passed: 'no' })).toMatchObject({
      code: 400,
      error: { message: expect.stringMatching(/^passed/) },
    });
    expect(await api('POST', '/traces', { nothing: 1 })).toMatchObject({ code: 400 });
    for (const path of ['/lessons/none', '/trajectories/none', '/none'])
      expect(await api('GET', path)).toMatchObject({ code: 404 });
    const { paths } = await api('GET', '/openapi.json');
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(['/api/recall', '/api/lessons/{id}', '/api/approvals']),
    );
    expect(
      paths['/api/conversations/{id}/outcome'].post.requestBody.content['application/json'].schema.required,
    ).toEqual(['passed']);
  });
});

it('`serve` prints its URL once, and stores the last turn when it is told to stop', async () => {
  const [upstream, { location, store }] = await Promise.all([provider(), storeWith()]);
  const server = unrepeat(scratch(), [
    'serve',
    '--port',
    '0',
    '--upstream',
    upstream.url,
    '--store',
    location,
    '--json',
  ]);
  const { url } = JSON.parse(await new Promise((done) => server.child.stdout.once('data', done)));
  await (await post(`${url}/v1/chat/completions`, chat)).text();
  server.child.kill();
  expect(await server).toMatchObject({ status: 0, json: { url }, stderr: '' });
  expect(await store.traces.count()).toMatchObject({ unknown: 1 });
});

describe('`mcp`', () => {
  const call = (id: number, name: string, given = {}) => ({
    id,
    method: 'tools/call',
    params: { name, arguments: given },
  });
  const report = call(2, 'report_failure', { task: 'Hi', feedback: 'Wrong' });
  const clientInfo = { name: 't', version: '1' };
  const inputOf = (...messages: object[]) =>
    [
      {
        id: 1,
        method: 'initialize',
        params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
      },
      { method: 'notifications/initialized' },
      ...messages,
    ]
      .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
      .join('\n');

  it('answers every request that came before its input closed', async () => {
    const { location, store } = await storeWith('Refund in cents.');
    const input = inputOf(
      report,
      { neither: 'request nor reply' },
      call(3, 'list_failure_types'),
      { method: 'notifications/cancelled', params: { requestId: 3 } },
      { id: 4, method: 'no/such' },
      call(5, 'recall_lessons', { task: 'A refund' }),
    );
    const { status, stdout, stderr } = await unrepeat(scratch(), ['mcp', '--store', location], { input });
    const replies = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(Object.fromEntries(replies.map(({ id, result, error }) => [id, result ?? error]))).toMatchObject({
      1: { serverInfo: { name: 'unrepeat' } },
      2: { content: [{ text: expect.stringMatching(/^Recorded|is held/) }] },
      4: { code: -32601 },
      5: { content: [{ text: expect.stringContaining('Refund in cents.') }] },
    });
    expect([status, stderr]).toEqual([0, expect.stringContaining('A line of standard input was skipped')]);
    expect(await store.traces.count()).toMatchObject({ failed: 1 });
  });

  it('keeps a report whose sender hangs up at once', async () => {
    const { location, store } = await storeWith();
    const running = unrepeat(scratch(), ['mcp', '--store', location], { input: inputOf(report) });
    running.child.stdout.destroy();
    expect((await running).status).toBe(0);
    expect(await store.traces.count()).toMatchObject({ failed: 1 });
  });
});
