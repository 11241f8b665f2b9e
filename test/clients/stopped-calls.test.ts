import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { recall } from '../../src/attach/adapters/ai-sdk.js';
import { recallFetch } from '../../src/attach/adapters/fetch.js';
import { recallMiddleware } from '../../src/attach/adapters/langchain.js';
import {
  call,
  parameters,
  shopAgent,
  storeWithCheck,
  streamingProvider,
  toolNames,
} from '../support/checked-shop.js';
import { collect } from '../support/scratch.js';
import { scratchMemory, scratchServer } from '../support/serving.js';
import { examples } from './prerequisites.js';

const load = createRequire(join(examples, 'package.json'));
const prompt = 'Cancel order A1.';

beforeAll(() => {
  // LangChain would download a tokenizer.
  load('@langchain/core/language_models/base').BaseLanguageModel.prototype.getNumTokens = async () => 0;
  const send = fetch;
  vi.stubGlobal('fetch', (input, init) => {
    expect(new URL(input.url ?? input).hostname).toBe('127.0.0.1');
    return send(input, init);
  });
});
afterAll(() => vi.unstubAllGlobals());

interface Setting {
  baseURL: string;
  stream: boolean;
  fetch?: unknown;
  memory?: ReturnType<typeof scratchMemory>;
  run(name: string): string;
}

/** Each is an agent's whole loop, and gives the words of its replies. */
async function chat({ baseURL, stream, fetch, run }: Setting) {
  const { completions } = new (load('openai').OpenAI)({ baseURL, apiKey: 'test', fetch, maxRetries: 0 }).chat;
  const tools = toolNames.map((name) => ({ type: 'function', function: { name, parameters } }));
  const messages: object[] = [{ role: 'user', content: prompt }];
  for (let said = ''; ; ) {
    const request = { model: 'test', messages, tools };
    const { choices } = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const { message } = choices[0];
    said += message.content ?? '';
    if (!message.tool_calls?.length) return said;
    messages.push(message);
    for (const one of message.tool_calls)
      messages.push({ role: 'tool', tool_call_id: one.id, content: run(one.function.name) });
  }
}

async function responses({ baseURL, stream, fetch, run }: Setting) {
  const client = new (load('openai').OpenAI)({ baseURL, apiKey: 'test', fetch, maxRetries: 0 }).responses;
  const tools = toolNames.map((name) => ({ type: 'function', name, parameters }));
  const input: object[] = [{ role: 'user', content: prompt }];
  for (let said = ''; ; ) {
    const request = { model: 'test', input, tools };
    const { output } = await (stream ? client.stream(request).finalResponse() : client.create(request));
    said += output.flatMap(({ content = [] }) => content.map(({ text }) => text)).join('');
    const calls = output.filter(({ type }) => type === 'function_call');
    if (calls.length === 0) return said;
    input.push(
      ...output,
      ...calls.map(({ call_id, name }) => ({ type: 'function_call_output', call_id, output: run(name) })),
    );
  }
}

async function anthropic({ baseURL, stream, fetch, run }: Setting) {
  const options = { baseURL: new URL(baseURL).origin, apiKey: 'test', fetch, maxRetries: 0 };
  const client = new (load('@anthropic-ai/sdk').Anthropic)(options).messages;
  const tools = toolNames.map((name) => ({ name, input_schema: parameters }));
  const messages: object[] = [{ role: 'user', content: prompt }];
  for (let said = ''; ; ) {
    const request = { model: 'test', max_tokens: 100, messages, tools };
    const { content } = await (stream ? client.stream(request).finalMessage() : client.create(request));
    said += content.map(({ text = '' }) => text).join('');
    const calls = content.filter(({ type }) => type === 'tool_use');
    if (calls.length === 0) return said;
    const results = calls.map(({ id, name }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: run(name),
    }));
    messages.push({ role: 'assistant', content }, { role: 'user', content: results });
  }
}

const aiSdk =
  (api: 'chat' | 'responses', [core, provider] = ['ai', '@ai-sdk/openai']) =>
  async ({ baseURL, stream, fetch, memory, run }: Setting) => {
    const ai = load(core);
    const model = load(provider).createOpenAI({ baseURL, apiKey: 'test', fetch })[api]('test');
    const toolOf = (name: string) => ({
      inputSchema: ai.jsonSchema(parameters),
      execute: async () => JSON.parse(run(name)),
    });
    const errors: unknown[] = [];
    const result = await (stream ? ai.streamText : ai.generateText)({
      model: memory ? ai.wrapLanguageModel({ model, middleware: recall(memory) }) : model,
      tools: Object.fromEntries(toolNames.map((name) => [name, toolOf(name)])),
      prompt,
      stopWhen: ai.stepCountIs(5),
      providerOptions: { openai: { store: false } },
      onError: ({ error }) => errors.push(error),
    });
    const steps = await result.steps;
    expect(errors).toEqual([]);
    return steps.map(({ text }) => text).join('');
  };

const langChain =
  (useResponsesApi: boolean) =>
  async ({ baseURL, stream, fetch, memory, run }: Setting) => {
    const { createAgent, tool } = load('langchain');
    const settings = { model: 'test', apiKey: 'test', streaming: stream, useResponsesApi, maxRetries: 0 };
    const model = new (load('@langchain/openai').ChatOpenAI)({
      ...settings,
      configuration: { baseURL, fetch },
    });
    const agent = createAgent({
      model,
      tools: toolNames.map((name) =>
        tool(async () => run(name), { name, description: name, schema: parameters }),
      ),
      middleware: memory ? [recallMiddleware(memory)] : [],
    });
    const { messages } = await agent.invoke({ messages: [{ role: 'user', content: prompt }] });
    return messages.flatMap(({ type, text }) => (type === 'ai' ? text : [])).join('');
  };

const clients = [
  { name: "OpenAI's SDK, chat", agent: chat, ways: ['proxy', 'fetch'] },
  { name: "OpenAI's SDK, Responses", agent: responses, ways: ['proxy', 'fetch'] },
  { name: "Anthropic's SDK", agent: anthropic, ways: ['proxy', 'fetch'] },
  { name: 'AI SDK 6, chat', agent: aiSdk('chat'), ways: ['proxy', 'middleware'] },
  { name: 'AI SDK 6, Responses', agent: aiSdk('responses'), ways: ['proxy', 'middleware'] },
  {
    name: 'AI SDK 7, Responses',
    agent: aiSdk('responses', ['ai-7', 'ai-7-openai']),
    ways: ['proxy', 'middleware'],
  },
  { name: 'LangChain, chat', agent: langChain(false), ways: ['proxy', 'middleware'] },
  { name: 'LangChain, Responses', agent: langChain(true), ways: ['proxy', 'middleware'] },
].flatMap(({ ways, ...client }) => ways.map((way) => ({ ...client, way })));

async function attached(way: string, upstream: string, store: string) {
  if (way === 'proxy') return { baseURL: `${(await scratchServer({ upstream, memory: { store } })).url}/v1` };
  const memory = scratchMemory({ store });
  return { baseURL: upstream, ...(way === 'fetch' ? { fetch: recallFetch(memory) } : { memory }) };
}

describe.each(clients)('$name, through the $way', ({ name, agent, way }) => {
  it.each([
    { stream: false, words: 'I will cancel it.' },
    { stream: true, words: '' },
    { stream: true, words: 'I will cancel it.' },
  ])('runs no call of a stopped reply (streamed: $stream, words: $words)', async ({ stream, words }) => {
    const { store, location } = await storeWithCheck();
    const upstream = await streamingProvider(shopAgent(words));
    const ran: string[] = [];
    const run = (tool: string) => ran.push(tool) && JSON.stringify({ status: 'shipped' });
    const said = await agent({ ...(await attached(way, upstream.url, location)), stream, run } as Setting);

    expect(ran).toEqual(['get_order', 'log_contact', 'start_return']);
    const keepsWords = stream && !(name.startsWith('LangChain') && way === 'middleware');
    expect(said.replaceAll('\n', '')).toBe(`${keepsWords ? words : ''}${words && 'It has shipped.'}Done.`);
    expect(upstream.requests).toHaveLength(4);
    const runs = async () => (await collect(store.traces.read())).map(({ trajectory }) => trajectory);
    await expect
      .poll(runs)
      .toMatchObject([
        { output: 'Done.', interventions: [{ call: call('cancel_order'), check: { outcome: 'stopped' } }] },
      ]);
  });
});
