import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAnthropic } from '@ai-sdk/anthropic';
import { generateText, jsonSchema, streamText, tool, wrapLanguageModel } from 'ai';
import { describe, expect, it } from 'vitest';
import { recall } from '../../../src/attach/adapters/ai-sdk.js';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { recallMiddleware } from '../../../src/attach/adapters/langchain.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { bindingProvider } from '../../support/binding-provider.js';
import { collect, scratch } from '../../support/scratch.js';
import { post, provider, scratchMemory, scratchServer, storeWith } from '../../support/serving.js';

const user = (content) => ({ role: 'user', content });
const rules = ['Refund in cents.', 'Never ship batteries.', 'Restock before cancel_order.'];
const tools = [{ name: 'cancel_order', input_schema: { type: 'object' } }];

function contentIn(text: string) {
  if (text.startsWith('{')) return JSON.parse(text).content;
  const content: Record<string, unknown>[] = [];
  for (const [, data] of text.matchAll(/^data: (.*)/gm)) {
    const { index, content_block, delta: { type, ...delta } = {} } = JSON.parse(data!);
    if (index !== undefined) content[index] = { ...content[index], ...content_block, ...delta };
  }
  return content;
}

async function overWire(url, body, id?, send = fetch) {
  const headers = id ? { 'x-unrepeat-conversation': id } : {};
  const response = await post(`${url}/messages`, { model: 'claude', tools, ...body }, headers, send);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return { role: 'assistant', content: contentIn(text) };
}

/** Gives `ask(messages, id)`, which gives the reply as the host would keep it. */
async function front(way: string, stream: boolean, url: string, options) {
  if (way === 'proxy') {
    const server = await scratchServer({ upstream: url, memory: options });
    return { ...server, ask: (messages, id) => overWire(`${server.url}/v1`, { messages, stream }, id) };
  }
  const memory = scratchMemory(options);
  const ways = {
    fetch: (messages, id) => overWire(url, { messages, stream }, id, recallFetch(memory)),
    async sdk(messages, conversation) {
      const result = await (stream ? streamText : generateText)({
        model: wrapLanguageModel({
          model: createAnthropic({ baseURL: url, apiKey: 'none' })('claude-fable-5-1'),
          middleware: recall(memory, { conversation }),
        }),
        tools: { cancel_order: tool({ inputSchema: jsonSchema({ type: 'object' }) }) },
        messages,
        maxRetries: 0,
      });
      return (await result.response).messages[0];
    },
    langchain: (messages, conversation) =>
      recallMiddleware(memory, { conversation }).wrapModelCall({ messages, tools }, (request) =>
        overWire(url, { messages: request.messages }),
      ),
  };
  return { close: memory.close, ask: ways[way] };
}

describe.each([
  ['proxy', false],
  ['proxy', true],
  ['fetch', false],
  ['fetch', true],
  ['sdk', false],
  ['sdk', true],
  ['langchain', false],
])('signed thinking through %s (streamed: %s)', (way, stream) => {
  async function talk(id?: string, script?) {
    const [{ location }, upstream] = await Promise.all([storeWith(...rules), bindingProvider(script)]);
    const messages: object[] = [];
    let current: Awaited<ReturnType<typeof front>> | undefined;
    return {
      messages,
      requests: upstream.requests,
      refusals: () => upstream.requests.filter(({ status }) => status === 400).length,
      last: () => upstream.requests.at(-1)!,
      async deploy(options = {}) {
        await current?.close();
        current = await front(way, stream, upstream.url, { store: location, ...options });
      },
      async say(text: string) {
        messages.push(user(text));
        messages.push(await current!.ask([...messages], id));
      },
    };
  }

  it('advises only the new message of a conversation that it joins midway', async () => {
    const { deploy, say, refusals, last } = await talk('c');
    await deploy({ mode: 'off' });
    await say('A refund');
    await deploy();
    await say('Ship batteries');
    await deploy();
    await say('Thanks');
    expect([refusals(), last().blocks, last().text.match(/in cents|Never ship/g)]).toEqual([
      0,
      2,
      ['Never ship'],
    ]);
  });

  const otherLessons = () => {
    const lessons = join(scratch(), 'lessons.jsonl');
    writeFileSync(lessons, '{"text":"Refund in euros."}\n');
    return { lessons, store: undefined };
  };

  it.each([
    ['a switch to off', () => ({ mode: 'off' })],
    ['a switch to shadow', () => ({ mode: 'shadow' })],
    ['another file of lessons', otherLessons],
    ['the loss of the store', () => ({ store: ':memory:' })],
  ])('recovers once from %s, and keeps the thinking from before and after the advice', async (_, change) => {
    const { deploy, say, refusals, last } = await talk('c');
    await deploy();
    await say('Hello');
    await say('A refund');
    await deploy(change());
    for (const text of ['Thanks', 'And more', 'Bye']) await say(text);
    expect([refusals(), last().blocks, last().text.includes('advice')]).toEqual([1, 3, false]);
  });

  it.each(['off', 'shadow'])(
    'puts no advice back before the blocks that were made while %s',
    async (mode) => {
      const { deploy, say, last, requests } = await talk('c');
      await deploy();
      await say('A refund');
      await deploy({ mode });
      await say('Thanks');
      await deploy();
      const before = requests.length;
      await say('Another refund');
      expect(requests[before]!.text).toMatch(/^(?:(?!advice).)*Thanks.*in cents.*Another refund/);
      expect(last().status).toBe(200);
    },
  );

  it('keeps the advice and the thinking when an unnamed reply is made again under a holdout', async () => {
    const { deploy, say, messages, refusals, requests } = await talk();
    await deploy({ holdout: 0.5 });
    for (let round = 0; round < 6; round++) {
      messages.length = 0;
      await say(`Refund ${round}, and ship batteries`);
      await say('Thanks');
      messages.length = 2;
      await say('Thanks');
      expect(requests.at(-1)!.text).toBe(requests.at(-2)!.text);
    }
    expect(refusals()).toBe(0);
  });

  it('moves no advice before a block when the history is trimmed', async () => {
    const { deploy, say, messages, requests, last } = await talk('c');
    await deploy();
    await say('A refund');
    await say('Thanks');
    messages.splice(0, 2);
    await say('Bye');
    expect([requests[2]!.text.includes('advice'), last().status]).toEqual([false, 200]);
  });

  it('keeps the notes of reflections and second looks in place, and recovers when they are gone', async () => {
    const script = ({ messages }) =>
      JSON.stringify(messages.at(-1)).includes('"Drop 7"')
        ? [{ type: 'tool_use', id: 'a', name: 'cancel_order', input: {} }]
        : [{ type: 'text', text: 'Done.' }];
    const { deploy, say, refusals, last } = await talk('c', script);
    const model = scriptedModel(() => 'Ask for the number.\nMove: ask-user');
    const watch = { guards: { cancel_order: 'second-look' }, reflectOn: ['correction'], model };
    await deploy({ watch });
    await say('Drop 7');
    await say("That's wrong.");
    await deploy({ watch });
    await say('Thanks');
    expect([refusals(), last().text.match(/about to call|Ask for the number/g)!.length]).toEqual([0, 2]);
    await deploy();
    await say('One more thing');
    expect(refusals()).toBe(0);
    await deploy({ mode: 'off' });
    await say('Bye');
    expect([refusals(), last().status]).toEqual([1, 200]);
  });
});

describe.each(['fetch', 'proxy'])('through the %s', (way) => {
  async function opened(url: string, options) {
    const { store, location } = await storeWith(...rules);
    const settings = { store: location, ...options };
    const server = way === 'proxy' ? await scratchServer({ upstream: url, memory: settings }) : undefined;
    const memory = scratchMemory(settings);
    return {
      ask: (path, body, headers = {}) =>
        server
          ? post(`${server.url}/v1${path}`, body, headers)
          : post(url + path, body, headers, recallFetch(memory)),
      stored: async () => (server ?? memory).close().then(() => collect(store.traces.read())),
    };
  }

  it.each([
    ['/messages', '/messages/count_tokens', 'messages'],
    ['/responses', '/responses/input_tokens', 'input'],
  ])('a count for %s sees what the request will hold, and records nothing', async (path, count, key) => {
    const upstream = await provider();
    const { ask, stored } = await opened(upstream.url, {});
    const messages: object[] = [];
    for (const text of ['A refund', 'Ship batteries']) {
      messages.push(user(text));
      for (const route of [count, path]) await (await ask(route, { [key]: messages })).text();
      expect(upstream.requests.at(-2)!.text).toBe(upstream.requests.at(-1)!.text);
      messages.push({ role: 'assistant', content: 'Done.' });
    }
    await (await ask(count, { [key]: [user('Refund me')] }, { 'x-unrepeat-conversation': 'only' })).text();
    expect(upstream.requests.at(-1)!.text).toContain('in cents');
    expect((await stored()).map(({ trajectory }) => trajectory.steps.length)).toEqual([4]);
  });

  it('a recovery changes no other byte, leaves no empty message, and also serves a count', async () => {
    const upstream = await bindingProvider();
    const { ask } = await opened(upstream.url, { mode: 'off' });
    const stale = '{"role":"assistant","content":[{"type":"thinking","thinking":"","signature":"1.x."}]}';
    const body = (middle) =>
      `{"n": 12345678901234567890, "messages":[{"role":"user","content":"Hi"},${middle}{"role":"user","content":"Go"}]}`;
    for (const path of ['/messages/count_tokens', '/messages'])
      expect([(await ask(path, body(`${stale},`))).status, upstream.requests.at(-1)!.text]).toEqual([
        200,
        body(''),
      ]);
  });

  it('notes stay before their blocks through a loop of tool calls, with no name', async () => {
    let calls = 0;
    const upstream = await bindingProvider(() => [
      { type: 'tool_use', id: `t${calls++}`, name: 'cancel_order', input: {} },
    ]);
    const watch = {
      guards: { cancel_order: 'second-look' },
      reflectOn: ['tool-error'],
      model: scriptedModel(() => 'Slow down.'),
    };
    const { ask } = await opened(upstream.url, { watch });
    const messages: object[] = [user('A refund')];
    for (let step = 0; step < 4; step++) {
      const { content } = await (await ask('/messages', { messages, tools })).json();
      const result = { type: 'tool_result', tool_use_id: content[1].id, content: 'No', is_error: true };
      messages.push({ role: 'assistant', content }, user([result]));
    }
    expect(upstream.requests.map(({ status }) => status)).toEqual([200, 200, 200, 200, 200]);
    expect(upstream.requests.at(-1)!.text.match(/in cents|about to call|Slow down/g)).toHaveLength(5);
  });

  it('any other refusal comes back as it is, with no retry', async () => {
    const upstream = await bindingProvider();
    const { ask } = await opened(upstream.url, {});
    const signed = { role: 'assistant', content: [{ type: 'thinking', signature: '1.x.' }] };
    const response = await ask('/messages', { messages: [user([]), signed, user('Go')] });
    expect([response.status, upstream.requests.length]).toEqual([400, 1]);
    expect(await response.text()).toContain('non-empty content');
  });
});
