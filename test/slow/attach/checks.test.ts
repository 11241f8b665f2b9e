import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import type { MemoryOptions } from '../../../src/attach/memory/options.js';
import { eventsIn } from '../../../src/attach/wire/events.js';
import { effectsView } from '../../../src/cli/views/proof.js';
import { isWithheld } from '../../../src/lessons/holdout/exposure.js';
import { liveEffects } from '../../../src/prove/live/effects.js';
import { foldStream } from '../../../src/traces/streams/fold.js';
import { bindingProvider } from '../../support/binding-provider.js';
import {
  call,
  isTold,
  parameters,
  rule,
  shipped,
  shopAgent,
  storeWithCheck,
  streamingProvider,
  toolNames,
} from '../../support/checked-shop.js';
import { collect, scratch } from '../../support/scratch.js';
import { post, scratchMemory, scratchServer } from '../../support/serving.js';

const tools = toolNames.map((name) => ({ type: 'function', function: { name, parameters } }));
const lookedUp = (result: object = { status: 'shipped' }) => [
  { role: 'user', content: 'Cancel the shipped order A1.' },
  {
    role: 'assistant',
    tool_calls: [{ id: 'c', type: 'function', function: { name: 'get_order', arguments: '{"id":"A1"}' } }],
  },
  { role: 'tool', tool_call_id: 'c', content: JSON.stringify(result) },
];
const stubborn = () => ({ text: 'Cancelling.', calls: [call('cancel_order')] });
const cancels = ['log_contact', 'cancel_order'];
const returns = ['log_contact', 'start_return'];

async function shop(
  script,
  options: MemoryOptions = {},
  { check = shipped as { stopWhen: string }, afterWords = async () => {} } = {},
) {
  const { store, location } = await storeWithCheck(check);
  const upstream = await streamingProvider(script, afterWords);
  const memory = scratchMemory({ store: location, ...options });
  const send = (more: object = {}, conversation = 'one') =>
    post(
      `${upstream.url}/chat/completions`,
      { model: 'm', tools, messages: lookedUp(), ...more },
      {},
      recallFetch(memory, { conversation }),
    );
  const called = async (...given: Parameters<typeof send>) =>
    Object(await (await send(...given)).json()).choices[0].message.tool_calls.map((one) => one.function.name);
  const runs = () => memory.flush().then(() => collect(store.traces.read()));
  const outcomes = async () =>
    (await runs())
      .flatMap(({ trajectory }) => trajectory.interventions ?? [])
      .map(({ check }) => check?.outcome);
  return { store, memory, requests: upstream.requests, send, called, runs, outcomes };
}

describe('a check at run time', () => {
  it('costs no tokens until it fires, and then tells the lesson and the facts', async () => {
    const { called, requests, runs, store } = await shop(shopAgent());
    expect(await called()).toEqual(returns);
    expect(requests[0]).not.toContain('<advice>');
    expect(JSON.parse(requests[1]!).messages.at(-1).content).toMatch(
      /Offer a return\.\nThe facts.*shipped.*No other call/s,
    );
    expect(await store.lessons.exposures((await runs())[0]!.id)).toEqual([
      { lesson: 'shipped', version: 1, shown: true, probability: 1 },
    ]);
  });

  it('tells only the lesson where code worked its rule out, and keeps the facts on record', async () => {
    const { called, requests, runs, store } = await shop(stubborn);
    await store.lessons.edit((await store.lessons.list())[0]!, { author: 'code', example: 'start_return()' });
    await called();
    const note = JSON.parse(requests[1]!).messages.at(-1).content;
    expect(note).toMatch(
      /about to call cancel_order\. .*Offer a return\.\nExample: start_return\(\)\n<\/advice>/s,
    );
    expect((await runs())[0]?.trajectory.interventions?.[0]?.sign).toContain('"shipped"');
  });

  it('makes no further call where it does not fire, and runs no longer once it is retired', async () => {
    const { called, requests, outcomes, store } = await shop(shopAgent());
    expect(await called({ messages: lookedUp({ status: 'open' }) })).toEqual(cancels);
    expect([requests.length, await outcomes()]).toEqual([1, []]);
    await store.lessons.edit((await store.lessons.list())[0]!, { status: 'retired' });
    let count = 0;
    await expect.poll(() => called({}, `later ${count++}`)).toEqual(cancels);
  });

  it('lets through a call that the agent insists on, and flags a check that is often overridden', async () => {
    const { called, outcomes, store, memory } = await shop(stubborn);
    expect(await called()).toEqual(['cancel_order']);
    expect(await outcomes()).toEqual(['stopped', 'overridden']);
    expect((await liveEffects(store)).checks).toMatchObject([{ stopped: 1, overridden: 1, flags: [] }]);
    for (const id of ['two', 'three']) await called({}, id);
    await memory.flush();
    expect(effectsView(await liveEffects(store), { width: 200 } as never)).toContain(
      'Flagged: The agent overrode 3 of its 3 stops.',
    );
  });

  it('lets a call pass where it cannot be evaluated, and flags that', async () => {
    const { called, outcomes, store } = await shop(shopAgent());
    for (const id of ['a', 'b', 'c'])
      expect(await called({ messages: lookedUp({ state: 'shipped' }) }, id)).toEqual(cancels);
    expect(await outcomes()).toEqual(['error', 'error', 'error']);
    expect((await liveEffects(store)).checks?.[0]?.flags).toEqual([
      expect.stringContaining('3 of the last 3'),
    ]);
  });

  it('never lets a refused call through, also where words have streamed', async () => {
    const { send } = await shop(stubborn, { watch: { checks: { shipped: 'refuse' } } });
    expect((await send()).status).toBe(403);
    const text = await (await send({ stream: true }, 'two')).text();
    expect(text).not.toContain('tool_calls');
    expect(eventsIn(text).at(-1)).toMatchObject({ error: { code: 'call_declined' } });
  });

  it.each([
    [true, cancels, 'approved'],
    ['It is with the courier.', returns, 'stopped'],
  ])('waits for a person, who answers %s', async (answer, calls, outcome) => {
    const { called, outcomes } = await shop(shopAgent(), {
      watch: { checks: { '*': 'approval' }, approve: () => answer },
    });
    expect([await called(), await outcomes()]).toEqual([calls, [outcome]]);
  });

  it('refuses a kind that it does not know, and warns of an id that no check has', async () => {
    expect(() => scratchMemory({ watch: { checks: { a: 'block' as never } } })).toThrow(
      'must be one of second-look, approval, refuse',
    );
    const { called, memory } = await shop(shopAgent(), { watch: { checks: { shiped: 'refuse' } } });
    await called();
    expect(memory.warnings).toEqual([expect.stringContaining('the id shiped')]);
  });

  it.each([
    ['shadow', ['recorded']],
    ['off', []],
  ] as const)('stops nothing in the mode %s', async (mode, recorded) => {
    const { called, outcomes } = await shop(shopAgent(), { mode, watch: { checks: { '*': 'refuse' } } });
    expect([await called(), await outcomes()]).toEqual([cancels, recorded]);
  });

  it('does not act where its lesson is withheld, and records both sides', async () => {
    const { called, runs, store } = await shop(shopAgent(), { holdout: 0.5 });
    const ids = [...'abcdefghijkl'];
    expect(new Set(ids.map((id) => isWithheld(id, 'shipped', 0.5))).size).toBe(2);
    for (const id of ids)
      expect(await called({}, id)).toEqual(isWithheld(id, 'shipped', 0.5) ? cancels : returns);
    const stored = await runs();
    expect(stored).toHaveLength(12);
    for (const { id, source } of stored)
      expect(await store.lessons.exposures(id)).toMatchObject([
        { shown: !isWithheld(source.id!, 'shipped', 0.5), probability: 0.5 },
      ]);
  });

  it('runs from a served file', async () => {
    const lessons = join(scratch(), 'lessons.json');
    writeFileSync(lessons, JSON.stringify({ lessons: [{ text: rule, check: shipped }] }));
    expect(await (await shop(shopAgent(), { store: undefined, lessons })).called()).toEqual(returns);
  });

  it.each([
    [false, 'second-look', 'I cannot promise that.'],
    [true, 'second-look', 'It is refunded.\n\nI cannot promise that.'],
    [true, 'refuse', 'I cannot promise that.'],
  ] as const)('checks the end of a turn (streamed: %s, %s)', async (stream, kind, content) => {
    const script = (request) => (isTold(request) ? 'I cannot promise that.' : 'It is refunded.');
    const { send } = await shop(
      script,
      { watch: { checks: { '*': kind } } },
      {
        check: { stopWhen: "reply.contains('refunded')" },
        afterWords: async () => void (kind === 'second-look' && (await begun)),
      },
    );
    const begun = send({ stream });
    const text = await (await begun).text();
    expect(stream ? foldStream(text) : JSON.parse(text)).toMatchObject({
      choices: [{ message: { content } }],
    });
  });
});

describe('a streamed reply', () => {
  it.each([
    ['chat/completions', { tools, messages: lookedUp() }],
    ['responses', { tools: [{ type: 'function', name: 'cancel_order', parameters }], input: 'Hello.' }],
    [
      'messages',
      { tools: [{ name: 'cancel_order', input_schema: parameters }], messages: lookedUp().slice(0, 1) },
    ],
  ])('brings its words through the proxy before it has ended, on %s', async (route, request) => {
    let release = () => {};
    const released = new Promise<void>((done) => (release = done));
    const upstream = await streamingProvider(
      () => 'Grüße.',
      () => released,
    );
    const server = await scratchServer({
      upstream: upstream.url,
      memory: { store: (await storeWithCheck()).location },
    });
    const response = await post(`${server.url}/v1/${route}`, { model: 'm', stream: true, ...request });
    let text = '';
    for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
      text += piece;
      if (text.includes('Grüße.')) release();
    }
    expect(text).toMatch(/\[DONE\]|message_stop|response\.completed/);
  });

  it('ends in an error event where the model cannot be asked again', async () => {
    const { send } = await shop((request) => {
      if (isTold(request)) throw new Error('Overloaded.');
      return stubborn();
    });
    const text = await (await send({ stream: true })).text();
    expect(text).not.toContain('tool_calls');
    expect(eventsIn(text).at(-1)).toMatchObject({ type: 'error' });
  });
});

it.each([false, true])('keeps signed thinking valid after a stopped call (streamed: %s)', async (stream) => {
  const use = (name: string, id: string) => [{ type: 'tool_use', id, name, input: { id: 'A1' } }];
  const upstream = await bindingProvider(({ messages }) => {
    const text = JSON.stringify(messages);
    if (text.includes('start_return')) return [{ type: 'text', text: 'Done.' }];
    if (messages.length === 1) return use('get_order', 'a');
    return text.includes(rule) ? use('start_return', 'c') : use('cancel_order', 'b');
  });
  const memory = scratchMemory({ store: (await storeWithCheck()).location });
  const messages: object[] = [{ role: 'user', content: 'Cancel A1.' }];
  const request = {
    model: 'claude',
    stream,
    messages,
    tools: toolNames.map((name) => ({ name, input_schema: parameters })),
  };
  const ran: string[] = [];
  for (let turn = 0; turn < 4; turn++) {
    const text = await (await post(`${upstream.url}/messages`, request, {}, recallFetch(memory))).text();
    const blocks = stream ? blocksIn(text) : JSON.parse(text).content;
    const { id, name } = blocks.at(-1);
    if (name) ran.push(name);
    const answer = name
      ? [{ type: 'tool_result', tool_use_id: id, content: '{"status":"shipped"}' }]
      : 'Thanks.';
    messages.push({ role: 'assistant', content: blocks }, { role: 'user', content: answer });
  }
  expect(ran).toEqual(['get_order', 'start_return']);
  expect(upstream.requests.map(({ status, blocks }) => [status, blocks])).toEqual(
    [0, 1, 1, 2, 3].map((blocks) => [200, blocks]),
  );
});

/** As a client builds them, with their signatures. */
function blocksIn(text: string) {
  const blocks: Record<string, unknown>[] = [];
  for (const { index, content_block, delta } of eventsIn(text).map((event) => Object(event))) {
    if (content_block) blocks[index] = content_block;
    if (!delta?.type) continue;
    const { type: _type, partial_json, ...rest } = delta;
    Object.assign(blocks[index]!, partial_json ? { input: JSON.parse(partial_json) } : rest);
  }
  return blocks;
}

describe('a host with no adapter', () => {
  it('is told to stop once in a conversation, and each time without one', async () => {
    const { memory, outcomes } = await shop(stubborn);
    const request = { messages: lookedUp(), call: call('cancel_order') };
    const stopped = { stop: true, note: expect.stringContaining(rule), lessons: ['shipped'] };
    for (const conversation of [undefined, undefined, 'one'])
      expect(await memory.check({ ...request, conversation })).toEqual(stopped);
    expect(await memory.check({ ...request, conversation: 'one' })).toEqual({
      stop: false,
      note: '',
      lessons: [],
    });
    expect(await outcomes()).toEqual(['stopped', 'overridden']);
  });

  it('does not take the checked call for an earlier one', async () => {
    const check = { tool: 'get_order', stopWhen: "calls.exists(c, c.name == 'get_order')" };
    const { memory } = await shop(stubborn, {}, { check });
    const stops = async (messages: object) =>
      (await memory.check({ messages, call: call('get_order') })).stop;
    expect([await stops(lookedUp().slice(0, 2)), await stops(lookedUp())]).toEqual([false, true]);
  });

  it("reaches the route with the agent's token", async () => {
    const tokens = { token: 'a'.repeat(16), reviewerToken: 'b'.repeat(16) };
    const { url } = await scratchServer({ ...tokens, memory: { store: (await storeWithCheck()).location } });
    const ask = (body: object) => post(`${url}/api/check`, body, { 'x-unrepeat-token': tokens.token });
    expect(await (await ask({ messages: lookedUp(), call: call('cancel_order') })).json()).toMatchObject({
      stop: true,
    });
    expect((await ask({ messages: [] })).status).toBe(400);
  });
});
