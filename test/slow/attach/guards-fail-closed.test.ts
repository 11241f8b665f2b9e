import { gzipSync } from 'node:zlib';
import { Command } from 'commander';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { recall } from '../../../src/attach/adapters/ai-sdk.js';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { recallModel } from '../../../src/attach/adapters/langchain.js';
import { openMemory } from '../../../src/attach/memory/index.js';
import { watched } from '../../../src/attach/watch/watched.js';
import { watchIn, watchOptions } from '../../../src/cli/watch-options.js';
import { retry } from '../../../src/index.js';
import { collect } from '../../support/scratch.js';
import { listening, post, provider, scratchMemory, scratchServer, storeWith } from '../../support/serving.js';

afterEach(() => void vi.unstubAllEnvs());

const user = (content) => ({ role: 'user', content });
const offered = (name) => [{ type: 'function', function: { name, parameters: {} } }];
const request = { messages: [user('Refund 7')], tools: offered('cancel_order') };
const guards = { cancel_order: 'approval' } as const;
const declining = { guards, approve: () => false };
const cancelling = () => ({ calls: [{ name: 'cancel_order', arguments: {} }] });
const callOf = (name) => ({ id: 'a', function: { name, arguments: '{}' } });

/** Every call is declined: by `approve`, or at the server because nobody answers. */
async function guarded(way: string, url: string, options = {}) {
  const { store, location } = await storeWith('Refund in cents.');
  const memory = { store: location, watch: declining, ...options };
  if (way === 'fetch') {
    const own = scratchMemory(memory);
    return { store, url, send: recallFetch(own), close: own.close };
  }
  const server = await scratchServer({ upstream: url, memory, approvalWaitMs: 1 });
  return { store, url: `${server.url}/v1`, send: fetch, close: server.close };
}

describe.each(['fetch', 'proxy'])('an approval guard in the %s', (way) => {
  it.each([
    ['off', ''],
    ['shadow', ''],
    ['of', ''],
    ['on', 'off'],
    ['on', 'shadow'],
    ['on', 'shaddow'],
  ])('holds with the mode %s and UNREPEAT_MODE=%s', async (mode, variable) => {
    vi.stubEnv('UNREPEAT_MODE', variable);
    const upstream = await provider(({ messages }) =>
      JSON.stringify(messages).includes('not approved') ? 'I cannot.' : cancelling(),
    );
    const { store, url, send, close } = await guarded(way, upstream.url, { mode });
    expect(await (await post(`${url}/chat/completions`, request, {}, send)).text()).toContain('I cannot.');
    expect(upstream.requests.map(({ text }) => text).join()).not.toContain('in cents');
    await close();
    expect(await collect(store.traces.read())).toHaveLength([mode, variable].includes('shadow') ? 1 : 0);
  });

  const body = JSON.stringify(request);
  const withTools = (more) => JSON.stringify({ ...request, ...more });

  it.each([
    [
      'a compressed body',
      '/chat/completions',
      () => ({ body: gzipSync(body), headers: { 'content-encoding': 'gzip' } }),
    ],
    ['a streamed body', '/chat/completions', () => ({ body: new Blob([body]).stream(), duplex: 'half' })],
    [
      'the header of our own calls',
      '/chat/completions',
      () => ({ body, headers: { 'x-unrepeat-own': '1' } }),
    ],
    [
      'a signed request',
      '/chat/completions',
      () => ({ body, headers: { authorization: 'AWS4-HMAC-SHA256 x' } }),
    ],
    ["Gemini's route", '/models/m:generateContent', () => ({ body })],
    ["Bedrock's route", '/model/m/converse', () => ({ body })],
    ['a batch', '/messages/batches', () => ({ body })],
    ['a stored response', '/responses/resp_1', () => ({ method: 'GET' })],
  ])('is not got round by %s', async (_, path, init) => {
    const upstream = await listening((_, response) =>
      response.end(JSON.stringify({ choices: [{ message: { tool_calls: [callOf('cancel_order')] } }] })),
    );
    const { url, send } = await guarded(way, upstream);
    const response = await send(url + path, { method: 'POST', ...init() });
    expect([response.status, (await response.json()).error?.code]).toEqual([403, 'call_declined']);
  });

  it.each([false, true])('sees the calls of every choice (streamed: %s)', async (stream) => {
    const said = [{ content: 'Hello' }, { tool_calls: [callOf('cancel_order')] }];
    const events = said.map((delta, index) =>
      JSON.stringify({ choices: [{ index, delta, finish_reason: 'stop' }] }),
    );
    const reply = stream
      ? [...events, '[DONE]'].map((event) => `data: ${event}\n\n`).join('')
      : JSON.stringify({ choices: said.map((message, index) => ({ index, message })) });
    const { url, send } = await guarded(way, await listening((_, response) => response.end(reply)));
    expect((await post(`${url}/chat/completions`, { ...request, n: 2 }, {}, send)).status).toBe(403);
  });

  it('sees a call with which a stream opens', async () => {
    const message = {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'a', name: 'cancel_order', input: {} }],
    };
    const events = [{ type: 'message_start', message }, { type: 'message_stop' }];
    const reply = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    const { url, send } = await guarded(way, await listening((_, response) => response.end(reply)));
    expect((await post(`${url}/messages`, request, {}, send)).status).toBe(403);
  });

  it('refuses a remote server that may hold the tool, and passes what cannot call it', async () => {
    const { url, send } = await guarded(
      way,
      await listening((_, response) => response.end('{"content":"Hi"}')),
    );
    const statusOf = async (path, sent) => (await post(url + path, sent, {}, send)).status;
    expect([
      await statusOf('/responses', withTools({ tools: [{ type: 'mcp' }] })),
      await statusOf('/messages', withTools({ mcp_servers: [{ name: 'shop' }] })),
      await statusOf('/responses', withTools({ tools: [{ type: 'mcp', allowed_tools: ['cancelOrder'] }] })),
      await statusOf('/responses', withTools({ tools: [{ type: 'mcp', allowed_tools: ['get_order'] }] })),
      await statusOf('/responses', withTools({ tools: [{ type: 'web_search' }] })),
      await statusOf('/embeddings', { input: 'Hi' }),
      (await send(`${url}/models`)).status,
    ]).toEqual([403, 403, 403, 200, 200, 200, 200]);
  });
});

it('the proxy hands on no redirect past an approval guard', async () => {
  const upstream = await listening((_, response) =>
    response.writeHead(307, { location: '/elsewhere' }).end(),
  );
  const { url } = await guarded('proxy', upstream);
  const init = { method: 'POST', body: JSON.stringify(request), redirect: 'manual' } as const;
  expect((await fetch(`${url}/chat/completions`, init)).status).toBe(502);
});

it.each(['on', 'shadow', 'off'] as const)(
  'the AI SDK and LangChain ask for approval in mode %s',
  async (mode) => {
    const memory = scratchMemory({ store: ':memory:', mode, watch: declining });
    const content = [{ type: 'tool-call', toolCallId: 'a', toolName: 'cancel_order', input: '{}' }];
    const generating = recall(memory).wrapGenerate({
      params: { prompt: [user([{ type: 'text', text: 'Drop 7' }])], headers: { 'x-unrepeat-own': '1' } },
      model: { modelId: 'm', doGenerate: async () => ({ content }) },
    });
    await expect(generating).rejects.toThrow('not approved');
    const reply = { type: 'ai', content: '', tool_calls: [{ id: 'a', name: 'cancel_order', args: {} }] };
    const ask = recallModel(memory, { invoke: async (_: unknown) => reply });
    for (const input of [[user('Drop 7')], 'Drop 7', { toChatMessages: () => [user('Drop 7')] }])
      await expect(ask(input as never)).rejects.toThrow('not approved');
  },
);

describe('which calls wait', () => {
  async function heldAmong(watch, names: string[]) {
    const held: string[] = [];
    const approve = ({ call }) => held.push(call.name) > 0;
    const memory = scratchMemory({ store: ':memory:', watch: { ...watch, approve } });
    const turn = await memory.turn({ messages: [user('Go')], tools: names.flatMap(offered) });
    await turn!.review!({ choices: [{ message: { tool_calls: names.map(callOf) } }] });
    return { held, warnings: memory.warnings };
  }

  it('under *, all but those that are declared or have a guard of their own', async () => {
    const writes = [
      'run_query',
      'find_replace',
      'list_item_for_sale',
      'mcp__other__get_order',
      'other.think',
    ];
    const watch = { guards: { '*': 'approval', think: 'show' }, reads: ['get_order'] };
    expect((await heldAmong(watch, [...writes, 'get_order', 'getOrder', 'think'])).held).toEqual(writes);
  });

  it('a named tool in any case style and behind any namespace', async () => {
    const same = [
      'cancelOrder',
      'CANCEL_ORDER',
      'cancel-order',
      'mcp__shop__cancel_order',
      'shop.CancelOrder',
      'shop_cancel_order',
    ];
    expect(await heldAmong({ guards }, [...same, 'uncancel_order', 'cancel_order_status'])).toEqual({
      held: same,
      warnings: [],
    });
    const prefixed = { guards: { mcp__shop__cancel_order: 'approval' } };
    expect((await heldAmong(prefixed, ['cancel_order', 'order'])).held).toEqual(['cancel_order']);
  });

  it('says so when a guard has matched no tool', async () => {
    expect((await heldAmong({ guards }, ['void_order'])).warnings).toEqual([
      expect.stringMatching(/cancel_order has matched no tool.*void_order/),
    ]);
  });

  it("refuses a provider's own tool under *, until it is declared", async () => {
    const searching = { input: 'Go', tools: [{ type: 'web_search_preview' }] };
    const open = (reads) =>
      scratchMemory({ store: ':memory:', watch: { ...declining, guards: { '*': 'approval' }, reads } });
    await expect(open([]).turn(searching)).rejects.toThrow('provider runs web_search itself');
    expect(await open(['web_search']).turn(searching)).toBeDefined();
  });
});

describe('a slip in the guards is refused', () => {
  it.each([
    [{ watch: { guard: guards } }, 'no watch option "guard"'],
    [{ wacth: declining }, 'Guards go in `watch`'],
    [declining, 'Guards go in `watch`'],
    [{ watch: { ...declining, guards: new Map(Object.entries(guards)) } }, 'must be an object'],
    [{ watch: { ...declining, reads: 'get_order' } }, 'must be a list'],
    [{ mode: 'off', watch: { ...declining, guards: { cancel_order: 'aproval' } } }, 'not "aproval"'],
    [{ mode: 'off', watch: { guards } }, 'needs an `approve`'],
  ])('in the options, case %#', (options, message) => {
    expect(() => openMemory(options as never)).toThrow(message);
  });

  function flagsOf(...words: string[]) {
    const command = new Command().exitOverride().configureOutput({ writeErr() {} });
    for (const option of watchOptions()) command.addOption(option);
    return command.parse(words, { from: 'user' }).opts();
  }

  it('on the command line, where --reads declares', async () => {
    expect(() => flagsOf('--guard', 'cancel_order:approval')).toThrow('cancel_order=approval');
    expect(() => flagsOf('--guard', 'a=approval', '--guard', 'a,b')).toThrow(
      'already has the guard approval',
    );
    const flags = { ...flagsOf('--guard', '*=approval'), upstream: 'local', reads: ['get_order'] };
    expect(await watchIn(flags as never, undefined as never)).toMatchObject({ reads: ['get_order'] });
  });

  it('around an agent that makes its own model calls', async () => {
    const run = vi.fn();
    const tools = [{ name: 'cancel_order', description: '', parameters: {}, effect: 'write' as const, run }];
    const agent = async (_task, context) => `${await context.scene.tools[0].run({}, context)}`;
    const loop = retry({
      actor: watched(agent, declining),
      evaluator: () => true,
      environment: () => ({ tools }),
    });
    await expect(loop({ input: '' })).rejects.toThrow('Attach it');
    expect(run).not.toHaveBeenCalled();
  });
});
