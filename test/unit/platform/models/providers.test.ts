import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { describe, expect, test, vi } from 'vitest';
import { UsageError } from '../../../../src/core/errors.js';
import type { Message } from '../../../../src/core/message.js';
import type { Reply } from '../../../../src/core/model.js';
import { toScope } from '../../../../src/core/scope.js';
import { namedModel } from '../../../../src/platform/models/named.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { ollama } from '../../../../src/platform/models/sdk/providers.js';
import { toModel } from '../../../../src/platform/models/to-model.js';
import { failing, hello, served } from './served.js';

const parameters = { type: 'object', properties: { cents: { type: 'number' } }, required: ['cents'] };
const tools = [{ name: 'refund', description: 'Refunds.', parameters }];
const call = { name: 'refund', arguments: { cents: 5 } };
const image = 'data:image/png;base64,AAAA';
const ok = (body: object) => ({ status: 200, body });
const continued = ({ text, calls, echo }: Reply): Message[] => [
  ...hello.messages,
  { role: 'assistant', text, calls, echo },
  ...calls.map(
    ({ id, name }): Message => ({ role: 'tool', text: 'No.', result: { callId: id, name, error: true } }),
  ),
];
const claude = (content: object[], stop_reason = 'end_turn') =>
  ok({
    type: 'message',
    content,
    stop_reason,
    usage: { input_tokens: 3, cache_read_input_tokens: 7, output_tokens: 5 },
  });
const gemini = (parts: object[], finishReason = 'STOP') =>
  ok({
    candidates: [{ content: { role: 'model', parts }, finishReason }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 2, thoughtsTokenCount: 3 },
  });

test.each([
  ['MALFORMED_FUNCTION_CALL', 'Malformed function call: refund(5', 'Malformed function call: refund(5'],
  ['UNEXPECTED_TOOL_CALL', undefined, 'UNEXPECTED_TOOL_CALL'],
  ['STOP', 'Done', ''],
])(
  'an empty reply of Gemini that ends in %s shows what went wrong',
  async (finishReason, finishMessage, text) => {
    const { ask } = await served('google:m', [ok({ candidates: [{ finishReason, finishMessage }] })]);
    expect(await ask({})).toEqual({ text, calls: [], finish: 'stop' });
  },
);

describe.each(['openai:gpt-4o', 'ollama:qwen3:8b', 'compatible:org/model'])('%s', (spec) => {
  test('calls a tool and continues', async () => {
    const { ask, requests, model } = await served(spec, [{ calls: [call] }, 'Sorry.']);
    const reply = await ask({ tools, seed: 7 });
    expect(reply).toMatchObject({
      calls: [call],
      finish: 'stop',
      usage: { inputTokens: 10, outputTokens: 5 },
    });
    expect((await ask({ tools, messages: continued(reply) })).text).toBe('Sorry.');
    expect(model.name).toBe(spec);
    expect(requests[0]).toMatchObject({
      model: spec.replace(/^\w+:/, ''),
      max_tokens: 100,
      seed: 7,
      tools: [{ function: tools[0] }],
    });
    expect(requests[0]!.temperature).toBe(spec.startsWith('ollama') ? 0 : undefined);
    expect(requests[1]!.messages[2]).toEqual({
      role: 'tool',
      tool_call_id: reply.calls[0]!.id,
      content: 'No.',
    });
  });

  test('is strict only with a schema that strict mode takes', async () => {
    const { ask, requests } = await served(spec, ['{}']);
    await ask({ schema: parameters });
    await ask({ schema: { ...parameters, required: [] } });
    expect(requests.map((body) => body.response_format.json_schema)).toMatchObject([
      { strict: true, schema: { ...parameters, additionalProperties: false } },
      { strict: false },
    ]);
    expect(requests[0]!.messages[0].content.includes('"cents"')).toBe(!spec.startsWith('openai'));
  });

  test('tells a refusal and a cut-off from an answer', async () => {
    const refused = ok({
      choices: [{ index: 0, message: { content: null, refusal: 'No.' }, finish_reason: 'stop' }],
    });
    const { ask } = await served(spec, [
      refused,
      { text: 'A', finish: 'length' },
      { text: '<think>x</think>B', usage: null },
    ]);
    expect((await ask()).finish).toBe('refusal');
    expect((await ask()).finish).toBe('length');
    expect(await ask()).toEqual({ text: 'B', calls: [], finish: 'stop' });
  });
});

test('Anthropic gets its signed thinking back, and no other provider sees it', async () => {
  const thinking = { type: 'thinking', thinking: 'Hm.', signature: 'signed' };
  const use = { type: 'tool_use', id: 't1', name: 'refund', input: { cents: 5 } };
  const { ask, requests } = await served('anthropic:claude-sonnet-4-5', [
    claude([thinking, use], 'tool_use'),
    claude([], 'refusal'),
  ]);
  const reply = await ask({ tools });
  expect(reply).toMatchObject({
    text: '',
    calls: [call],
    usage: { inputTokens: 10, cachedTokens: 7, outputTokens: 5 },
  });
  expect((await ask({ tools, messages: continued(reply) })).finish).toBe('refusal');
  expect(requests[1]!.messages.slice(1)).toMatchObject([
    { content: [thinking, use] },
    { content: [{ tool_use_id: 't1', is_error: true }] },
  ]);
  const other = await served('compatible:m', ['Fine.']);
  await other.ask({ messages: continued(reply) });
  expect(JSON.stringify(other.requests)).not.toMatch(/signed|Hm/);
});

test('Anthropic and Google take a schema, an image and a late system message', async () => {
  const messages: Message[] = [
    { role: 'user', text: 'Look.', images: [image] },
    { role: 'system', text: 'Late.' },
  ];
  const a = await served('anthropic:claude-sonnet-4-5', [claude([{ type: 'text', text: '{"cents":5}' }])]);
  const g = await served('google:gemini-2.5-flash', [gemini([{ text: '{"cents":5}' }])]);
  for (const { ask } of [a, g])
    expect((await ask({ messages, schema: parameters })).text).toBe('{"cents":5}');
  expect(a.requests[0]!.output_config.format.schema).toMatchObject(parameters);
  expect(a.requests[0]!.messages[0].content[1].source).toEqual({
    type: 'base64',
    media_type: 'image/png',
    data: 'AAAA',
  });
  expect(g.requests[0]!.generationConfig.responseSchema).toMatchObject(parameters);
  expect(g.requests[0]!.contents[0].parts[1]).toEqual({
    inlineData: { mimeType: 'image/png', data: 'AAAA' },
  });
});

test('Google gets its thought signature back, and a blocked prompt is a refusal', async () => {
  const part = { functionCall: { name: 'refund', args: { cents: 5 } }, thoughtSignature: 'signed' };
  const { ask, requests } = await served('google:gemini-3-pro', [
    gemini([part]),
    ok({ promptFeedback: { blockReason: 'SAFETY' } }),
  ]);
  const reply = await ask({ tools });
  expect(reply).toMatchObject({ calls: [call], usage: { inputTokens: 10, outputTokens: 5 } });
  expect((await ask({ tools, messages: continued(reply) })).finish).toBe('refusal');
  expect(requests[1]!.contents[1].parts).toMatchObject([part]);
});

test('an OpenAI model that is only on the Responses API is called there, unstored', async () => {
  const output = [
    {
      type: 'message',
      id: 'm',
      role: 'assistant',
      content: [{ type: 'output_text', text: 'A STOP B', annotations: [] }],
    },
  ];
  const { ask, requests, envelopes } = await served('openai:gpt-5-pro', [
    failing(404, 'This model is only supported in v1/responses and not in v1/chat/completions.'),
    ok({ id: 'r', output, usage: { input_tokens: 1, output_tokens: 1 } }),
  ]);
  expect((await ask({ tools, stop: [' STOP'] })).text).toBe('A');
  await ask();
  expect(envelopes.map(({ path }) => path)).toEqual([
    '/v1/chat/completions',
    '/v1/responses',
    '/v1/responses',
  ]);
  expect(requests[1]).toMatchObject({ store: false, tools: [{ strict: false }] });
});

test('broken arguments come as text and go back as an object; images follow the results', async () => {
  const calls = ['{"cents":', ''].map((text) => ({ name: 'refund', arguments: text }));
  const { ask, requests } = await served('compatible:m', [{ calls }]);
  const reply = await ask({ tools });
  expect(reply.calls.map((call) => call.arguments)).toEqual(['{"cents":', {}]);
  await ask({ messages: continued(reply).map((m, at) => (at === 2 ? { ...m, images: [image] } : m)) });
  const { messages } = requests[1]!;
  expect(messages.map((m: Message) => m.role)).toEqual(['user', 'assistant', 'tool', 'tool', 'user']);
  expect(messages[1].tool_calls[0].function.arguments).toBe('{}');
  expect(messages[4].content[1].image_url.url).toBe(image);
});

test("a compatible server gets Gemini's signature back, and no reasoning once it has refused that", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const tool_calls = [{ id: 'c', function: { name: 'refund', arguments: '{}' }, extra_content }];
  const { ask, requests } = await served('compatible:m', [
    ok({ choices: [{ message: { reasoning: 'Hm.', tool_calls }, finish_reason: 'tool_calls' }] }),
    failing(400, "'messages.1' : property 'reasoning_content' is unsupported"),
    'Sorry.',
  ]);
  const messages = continued(await ask({ tools }));
  expect((await ask({ tools, messages })).text).toBe('Sorry.');
  await ask({ tools, messages });
  const sent = requests.slice(1).map((body) => body.messages[1]);
  expect(sent.map((one) => one.reasoning_content)).toEqual(['Hm.', undefined, undefined]);
  for (const one of sent) expect(one.tool_calls[0].extra_content).toEqual(extra_content);
});

test('half of a character is not sent', async () => {
  const { ask, requests } = await served('anthropic:m', [claude([{ type: 'text', text: 'Hi.' }])]);
  await ask({ messages: [{ role: 'user', text: '\ude00 😀 \ud83d' }] });
  expect(requests[0]!.messages[0].content[0].text).toBe('\ufffd 😀 \ufffd');
});

test('a renamed limit is still sent on the Responses API', async () => {
  const { ask, requests } = await served('openai:deployment', [
    failing(400, "Use 'max_completion_tokens' instead."),
    failing(400, 'To use function tools, use /v1/responses.'),
    ok({ id: 'r', output: [], usage: { input_tokens: 1, output_tokens: 1 } }),
  ]);
  await ask({ tools });
  expect(requests[2]!.max_output_tokens).toBe(100);
});

test.each([
  ['', 'http://127.0.0.1:11434/v1'],
  [':8000', 'http://127.0.0.1:8000/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['[::1]', 'http://[::1]:11434/v1'],
  ['box/', 'http://box:11434/v1'],
  ['box:1/ollama', 'http://box:1/ollama/v1'],
  ['https://box', 'https://box/v1'],
])('OLLAMA_HOST=%s means %s', (host, url) => {
  vi.stubEnv('OLLAMA_HOST', host);
  expect(ollama('m', {}).fixes?.unreachable).toContain(`at ${url}.`);
});

test('Ollama is never sent a prompt that it would cut', async () => {
  const { ask, requests } = await served('ollama:m', ['Hi.']);
  await expect(ask({ messages: [{ role: 'user', text: 'word '.repeat(5000) }] })).rejects.toThrow(
    /OLLAMA_CONTEXT_LENGTH/,
  );
  expect(requests).toEqual([]);
});

describe('keys', () => {
  test.each([
    ['openai:m', ['OPENAI-secret']],
    ['anthropic:m', ['ANTHROPIC-secret']],
    ['google:m', ['GEMINI-secret']],
    ['ollama:m', null],
    ['compatible:m', null],
  ])('%s gets only its own, and no error shows it', async (spec, keys) => {
    const { ask, envelopes } = await served(spec, [failing(401, `Bad key: ${keys}`)]);
    const error = await ask().catch((error) => error);
    expect(JSON.stringify(envelopes).match(/\w+-secret/g)).toEqual(keys);
    expect(error).toMatchObject({ kind: 'rejected', message: expect.not.stringContaining('secret') });
  });

  test("a base URL gets no provider's key, and its own key goes to no provider", async () => {
    const other = await served('compatible:m', ['Hi.']);
    const { ask, envelopes, events } = await served('openai:m', ['Hi.'], {
      baseUrl: other.url,
      apiKey: 'other',
    });
    await ask();
    expect(other.requests).toEqual([]);
    expect(envelopes[0]!.headers.authorization).toBe('Bearer OPENAI-secret');
    expect(events).toEqual([{ type: 'warning', message: expect.stringContaining('compatible:m') }]);
    vi.stubEnv('UNREPEAT_API_KEY', ' mine\n');
    await namedModel('compatible:m', { baseUrl: `${other.url}/chat/completions/` }).generate(
      hello,
      toScope(),
    );
    expect(other.envelopes).toMatchObject([
      { path: '/v1/chat/completions', headers: { authorization: 'Bearer mine' } },
    ]);
  });

  test('a redirect is not followed', async () => {
    const other = await served('compatible:m', ['Hi.']);
    const { ask } = await served('anthropic:m', [{ status: 307, headers: { location: other.url } }]);
    await expect(ask()).rejects.toThrow(/redirects/);
    expect(other.requests).toEqual([]);
  });

  test('a missing one is named at once', async () => {
    await served('compatible:m', []);
    vi.stubEnv('ANTHROPIC_API_KEY', ' ');
    expect(() => namedModel('anthropic:m')).toThrow(/anthropic:m.*ANTHROPIC_API_KEY/);
  });
});

test.each([
  ['gpt-4o', {}, /openai:NAME.*local/],
  ['openai:', {}, /is not a known model/],
  ['constructor:m', {}, /is not a known model/],
  ['compatible:m', {}, /--base-url/],
  ['compatible:m', { baseUrl: 'localhost:1' }, /starts with http/],
  ['compatible:m', { baseUrl: 'http://me:pw@localhost:1' }, /no password/],
  ['compatible:m', { contextSize: Number.NaN }, /contextSize/],
])('%s with %j is wrong usage', (spec, options, message) => {
  expect(() => namedModel(spec, options)).toThrow(UsageError);
  expect(() => namedModel(spec, options)).toThrow(message);
});

test('local names the embedded model, which loads nothing yet', () => {
  expect(namedModel('local', { contextSize: 2048 })).toMatchObject({
    name: expect.stringMatching(/^local:/),
    contextSize: 2048,
  });
  expect(namedModel('local:smollm2-135m').name).toContain('local:smollm2-135m');
});

describe('toModel', () => {
  test('takes our model, a name, or an SDK 6 object, which it makes patient', async () => {
    const { url } = await served('compatible:m', [failing(429, 'Wait.', { 'retry-after-ms': '1' }), 'Hi.']);
    const sdk = createOpenAICompatible({ name: 'mine', baseURL: url })('m');
    const scripted = scriptedModel([]);
    expect(toModel(scripted)).toBe(scripted);
    expect(toModel('openai:m').name).toBe('openai:m');
    expect(toModel(sdk)).toBe(toModel(sdk));
    expect((await toModel(sdk).generate(hello, toScope())).text).toBe('Hi.');
  });

  test.each(['azure', 'mine'])("keeps the limit of OpenAI's package under the name %s", async (name) => {
    const { url, requests } = await served('compatible:m', [
      failing(400, "Use 'max_completion_tokens' instead."),
      'Hi.',
    ]);
    await toModel(createOpenAI({ name, baseURL: url }).chat('deployment')).generate(hello, toScope());
    expect(requests[1]!.max_completion_tokens).toBe(100);
  });

  test('gives an SDK 7 object tagged file data', async () => {
    const doGenerate = vi.fn(async (_options: { prompt: unknown }) => ({
      content: [{ type: 'text', text: 'A cat.' }],
      finishReason: { unified: 'stop', raw: 'stop' },
      usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    }));
    const model = toModel({ specificationVersion: 'v4', provider: 'p', modelId: 'm', doGenerate });
    await model.generate({ ...hello, messages: [{ role: 'user', text: '', images: [image] }] }, toScope());
    expect(doGenerate.mock.calls[0]![0].prompt).toEqual([
      {
        role: 'user',
        content: [{ type: 'file', mediaType: 'image/png', data: { type: 'data', data: 'AAAA' } }],
      },
    ]);
  });

  test.each([undefined, () => {}, {}, { specificationVersion: 'v2', doGenerate() {} }])(
    'refuses %o',
    (like) => {
      expect(() => toModel(like as never)).toThrow(UsageError);
    },
  );
});
