import { getEventListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, stepCountIs, streamText, tool, wrapLanguageModel } from 'ai';
import { describe, expect, it, vi } from 'vitest';
import { recall } from '../../../src/attach/adapters/ai-sdk.js';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { recallModel } from '../../../src/attach/adapters/langchain.js';
import { placesIn } from '../../../src/attach/watch/places.js';
import { Outage } from '../../../src/core/errors.js';
import { scriptedModel } from '../../../src/platform/models/scripted.js';
import { collect } from '../../support/scratch.js';
import { post, provider, scratchMemory, scratchServer, storeWith } from '../../support/serving.js';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const reviewerToken = 'reviewer-0123456789';
const reviewer = { 'x-unrepeat-token': reviewerToken };
const named = { 'x-unrepeat-conversation': 'c' };
const calling = (name) => ({ calls: [{ name, arguments: { order: 7 } }] });
const tools = ['cancel_order', 'restock'].map((name) => ({
  type: 'function',
  function: { name, parameters: {} },
}));
const noting = (note = 'Ask for the number.') => scriptedModel(() => `${note}\nMove: ask-user`);

/** Cancels at once, unless it has been told better. */
const hasty = ({ messages }) => {
  const said = messages.map(({ text }) => text).join();
  if (said.includes('not approved') || messages.some(({ role }) => role === 'tool')) return 'That is all.';
  return calling(said.includes('Restock before') ? 'restock' : 'cancel_order');
};

async function attached(way: string, watch, script?, more = {}) {
  const [{ store, location }, upstream] = await Promise.all([
    storeWith('Restock before cancel_order.'),
    provider(script),
  ]);
  async function open() {
    const options = { store: location, watch, ...more };
    if (way === 'proxy') {
      const { url, close, messages } = await scratchServer({
        upstream: upstream.url,
        memory: options,
        reviewerToken,
      });
      return { url: `${url}/v1`, send: fetch, close, warnings: messages };
    }
    const memory = scratchMemory(options);
    return {
      url: upstream.url,
      send: recallFetch(memory),
      close: memory.close,
      warnings: memory.warnings,
      memory,
    };
  }
  let front = await open();
  return {
    store,
    location,
    upstream,
    front,
    async ask(body, path = '/chat/completions', headers = named) {
      const response = await post(front.url + path, body, headers, front.send);
      return {
        status: response.status,
        move: response.headers.get('x-unrepeat-move'),
        text: await response.text(),
      };
    },
    async restart() {
      await front.close();
      front = await open();
    },
    sent: (at = -1) => JSON.parse(upstream.requests.at(at)!.text),
    stored: async () => front.close().then(async () => (await collect(store.traces.read()))[0]!),
  };
}

describe.each(['fetch', 'proxy'])('through the %s', (way) => {
  it.each([
    [
      '/chat/completions',
      'messages',
      [
        { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'find', arguments: '{}' } }] },
        { role: 'tool', tool_call_id: 'a', content: 'Error: no' },
      ],
    ],
    [
      '/responses',
      'input',
      [
        { type: 'function_call', call_id: 'a', name: 'find', arguments: '{}' },
        { type: 'function_call_output', call_id: 'a', output: 'Error: no' },
      ],
    ],
    [
      '/messages',
      'messages',
      [
        assistant([{ type: 'tool_use', id: 'a', name: 'find', input: {} }]),
        user([{ type: 'tool_result', tool_use_id: 'a', content: 'no', is_error: true }]),
      ],
    ],
  ])('notes on %s are appended, and stay in place after a restart', async (path, key, failed) => {
    const told: unknown[] = [];
    const onIntervention = ({ cause, move }, conversation) => told.push([cause, move, conversation]);
    const watch = { reflectOn: ['tool-error', 'correction'], model: noting(), onIntervention };
    const { ask, sent, upstream, restart, stored } = await attached(way, watch);
    const messages: object[] = [user('Hello'), ...failed];
    expect((await ask({ [key]: messages }, path)).move).toBe('ask-user');
    expect(sent()[key]).toEqual([...messages, user(expect.stringMatching(/^<advice>.*Ask for the number/s))]);
    await restart();
    for (const said of ["That's wrong.", 'Thanks.']) {
      messages.push(assistant('Done.'), user(said));
      await ask({ [key]: messages }, path);
      expect(upstream.requests.at(-1)!.text.startsWith(upstream.requests.at(-2)!.text.slice(0, -2))).toBe(
        true,
      );
    }
    expect(sent()[key].slice(-3)).toEqual([
      user(expect.stringMatching(/<\/advice>\s+That's wrong/)),
      ...messages.slice(-2),
    ]);
    expect(told).toEqual(['tool-error', 'correction'].map((cause) => [cause, 'ask-user', 'c']));
    const { steps, interventions } = (await stored()).trajectory;
    expect([JSON.stringify(steps).includes('advice'), interventions!.map(({ step }) => step)]).toEqual([
      false,
      [3, 5],
    ]);
  });

  it('the prediction is made before the user answers, and delays no reply', async () => {
    let finish = (_: string) => {};
    const model = scriptedModel(({ schema }) =>
      schema
        ? '{"surprise":true}'
        : model.requests.length > 1
          ? 'Check the day.\nMove: check'
          : new Promise<string>((done) => {
              finish = done;
            }),
    );
    const { ask, sent } = await attached(way, { reflectOn: ['foresight'], model, maxReflections: 1 });
    await ask({ messages: [user('Book it')] }, undefined, {} as never);
    await expect.poll(() => model.requests).toHaveLength(1);
    finish('Thanks');
    expect(
      (
        await ask(
          { messages: [user('Book it'), assistant('Done.'), user('Friday?!')] },
          undefined,
          {} as never,
        )
      ).move,
    ).toBe('check');
    expect(model.requests.map((one) => JSON.stringify(one).includes('Friday?!'))).toEqual([
      false,
      true,
      true,
    ]);
    expect(sent().messages[2].content).toContain('Check the day.');
  });

  it.each([
    ['is down', () => new Outage('unreachable', 'Down')],
    ['hangs', () => new Promise(() => {})],
  ])('a reflector that %s leaves the conversation running, with one warning', async (_, script) => {
    const model = scriptedModel(script as never);
    const { ask, sent, front } = await attached(way, { reflectOn: ['every:1'], model, waitMs: 200 });
    const messages = [user('Hello')];
    for (const said of ['One', 'Two']) {
      messages.push(assistant('Done.'), user(said));
      expect([(await ask({ messages })).status, sent().messages]).toEqual([200, messages]);
    }
    expect([model.requests.length, front.warnings.length]).toEqual([1, 1]);
  });

  it.each([
    ['/chat/completions', way === 'fetch'],
    ['/messages', way === 'proxy'],
    ['/responses', true],
  ])('a guard on %s (streamed: %s) gives the client only the second look', async (path, stream) => {
    const { ask, stored, store } = await attached(way, { guards: { '*': 'second-look' } }, hasty);
    const { text, move } = await ask(
      { [path === '/responses' ? 'input' : 'messages']: [user('Drop 7')], tools, stream },
      path,
    );
    expect([text.includes('restock'), text.includes('cancel_order'), move]).toEqual([true, false, 'check']);
    const { id, trajectory } = await stored();
    expect(trajectory.steps.at(-1)!.calls).toMatchObject([{ name: 'restock' }]);
    expect(await store.lessons.exposures(id)).toMatchObject([{ lesson: 'l0', shown: true }]);
  });
});

describe('approval', () => {
  const request = { messages: [user('Drop 7')], tools };
  const guards = { cancel_order: 'approval' };

  it('waits at the server for a person, whose answer decides', async () => {
    const { ask, front, sent } = await attached('proxy', { guards }, hasty);
    const api = `${front.url.slice(0, -3)}/api/approvals`;
    const waiting = async () => (await (await fetch(api)).json()).approvals;
    async function answered(conversation, decision) {
      const asking = ask(request, undefined, { 'x-unrepeat-conversation': conversation });
      const [held] = await vi.waitUntil(() => waiting().then((all) => all.length > 0 && all), 20_000);
      expect(held).toMatchObject({
        conversation,
        call: { name: 'cancel_order' },
        lessons: ['Restock before cancel_order.'],
      });
      await post(`${api}/${held.id}`, decision, reviewer);
      expect((await post(`${api}/${held.id}`, decision, reviewer)).status).toBe(404);
      return (await asking).text;
    }
    expect(await answered('a', { approved: true })).toContain('cancel_order');
    expect(await answered('b', { approved: false, reason: 'It has shipped.' })).not.toContain('cancel_order');
    expect(sent().messages[0].content).toContain('It has shipped.');

    const leaving = new AbortController();
    fetch(`${front.url}/chat/completions`, {
      method: 'POST',
      body: JSON.stringify(request),
      signal: leaving.signal,
    }).catch(() => {});
    await vi.waitUntil(async () => (await waiting()).length === 1, 20_000);
    leaving.abort();
    await vi.waitUntil(async () => (await waiting()).length === 0, 20_000);
  });

  it('answers 403 to an agent that insists, or whose reply cannot be taken back, and keeps the record', async () => {
    const { ask, stored } = await attached('fetch', { guards, approve: () => false }, () =>
      calling('cancel_order'),
    );
    expect(await ask(request)).toMatchObject({ status: 403, text: expect.stringContaining('call_declined') });
    expect((await stored()).trajectory.interventions).toMatchObject([
      { cause: 'approval', call: { name: 'cancel_order' } },
    ]);

    const memory = scratchMemory({ store: ':memory:', watch: { guards, approve: () => false } as never });
    const turn = await memory.turn({ input: 'Drop 7', tools, conversation: 'conv_1' });
    const output = [{ type: 'function_call', call_id: 'a', name: 'cancel_order', arguments: '{}' }];
    await expect(turn!.review!({ object: 'response', output })).rejects.toThrow('was not approved');
  });

  const call = { type: 'function_call', call_id: 'a', name: 'cancel_order', arguments: '{}' };
  const whole = { object: 'response', status: 'completed', output: [call] };
  const asking = JSON.stringify({ input: 'Drop 7' });
  const through = (watch, answer: unknown) => {
    const memory = scratchMemory({ store: ':memory:', watch });
    const send = recallFetch(memory, {
      fetch: async () => new Response(typeof answer === 'string' ? answer : JSON.stringify(answer)),
    });
    return (body, signal?) => send('http://127.0.0.1/v1/responses', { method: 'POST', body, signal });
  };

  it.each([
    ['a tool that the request does not list', asking, whole],
    ['a body in bytes', Buffer.from(asking), whole],
    ['a stored prompt', '{"prompt":{"id":"p"}}', whole],
    ['a background response', asking, { ...whole, status: 'queued', output: [] }],
    [
      'events with ids',
      asking,
      `id: 1\ndata: ${JSON.stringify({ type: 'response.completed', response: whole })}\n\n`,
    ],
    ['a reply in no known form', asking, 'cancel_order'],
  ])('is not got round by %s', async (_, body, answer) => {
    const { status, headers } = await through({ guards, approve: () => false }, answer)(body);
    expect([status, headers.has('x-unrepeat-conversation')]).toEqual([403, true]);
  });

  it('has a second look taken at the calls of a stream that was cut off', async () => {
    const memory = scratchMemory({ store: ':memory:', watch: { guards: { cancel_order: 'second-look' } } });
    const turn = await memory.turn({ messages: [user('Drop 7')], tools });
    const delta = {
      tool_calls: [{ index: 0, id: 'a', function: { name: 'cancel_order', arguments: '{}' } }],
    };
    const inserts = await turn!.review!(`data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`);
    expect(JSON.stringify(inserts ?? [])).toContain('cancel_order');
  });

  it('is given up when the host aborts, and leaves no listener behind', async () => {
    const [stopping, kept] = [new AbortController(), new AbortController()];
    const approve = () => new Promise(() => stopping.abort(new Error('Gone')));
    await expect(through({ guards, approve }, whole)(asking, stopping.signal)).rejects.toThrow('Gone');
    await through({ guards, approve: () => true }, whole)(asking, kept.signal);
    expect(getEventListeners(kept.signal, 'abort')).toEqual([]);
  });

  it('is the only guard that holds a call in shadow mode', async () => {
    const both = { cancel_order: 'second-look', restock: 'approval' };
    const watch = { guards: both, approve: () => false, reflectOn: ['correction'], model: noting() };
    const { ask, sent, stored } = await attached('fetch', watch, hasty, { mode: 'shadow' });
    const messages = [user('Hi'), assistant('Hello'), user("That's wrong")];
    expect([(await ask({ messages, tools })).text.includes('cancel_order'), sent().messages]).toEqual([
      true,
      messages,
    ]);
    expect((await stored()).trajectory.interventions!.map(({ cause, note }) => cause + note).sort()).toEqual([
      'correction',
      'show',
    ]);
  });
});

describe('the other adapters', () => {
  it.each([generateText, streamText])('guard and reflect in the AI SDK, case %#', async (generate) => {
    const watch = { guards: { '*': 'second-look' }, reflectOn: ['tool-error'], model: noting() };
    const { front, upstream, sent } = await attached('fetch', watch, hasty);
    const ran: string[] = [];
    const own = (name) =>
      tool({
        inputSchema: jsonSchema({}),
        execute: async () => ran.push(name) && { error: 'No such order' },
      });
    const model = createOpenAICompatible({ name: 'p', baseURL: upstream.url })('m');
    const result = await generate({
      model: wrapLanguageModel({ model, middleware: recall(front.memory!) }),
      prompt: 'Drop 7',
      tools: { cancel_order: own('cancel_order'), restock: own('restock') },
      stopWhen: stepCountIs(3),
    });
    expect([await result.text, ran]).toEqual(['That is all.', ['restock']]);
    expect(sent().messages.map(({ role, content }) => role + /Restock|Ask for/.exec(content ?? ''))).toEqual([
      'userRestock',
      'assistantnull',
      'toolnull',
      'userAsk for',
    ]);
  });

  it('guard and reflect in LangChain', async () => {
    const { front } = await attached('fetch', {
      guards: { cancel_order: 'second-look' },
      reflectOn: ['tool-error'],
      model: noting(),
    });
    const seen: { content: string }[][] = [];
    const reply = (name) => ({ type: 'ai', content: '', tool_calls: [{ id: 'a', name, args: {} }] });
    const model = {
      kwargs: { tools },
      invoke: async (messages) => reply(seen.push(messages) > 1 ? 'restock' : 'cancel_order'),
    };
    const messages = [
      { type: 'human', content: 'Drop 7' },
      reply('find'),
      { type: 'tool', tool_call_id: 'a', content: 'Error: no' },
    ];
    expect(await recallModel(front.memory!, model)(messages)).toEqual(reply('restock'));
    expect(seen[1]).toEqual([
      ...messages,
      user(expect.stringMatching(/Ask for the number.*Restock before/s)),
    ]);
  });
});

it('withholds from a guard what the holdout withholds, and stores no personal detail of a note', async () => {
  const watch = {
    guards: { '*': 'second-look' },
    reflectOn: ['correction'],
    model: noting('Mail ann@example.com.'),
  };
  const { ask, stored, store, location } = await attached('fetch', watch, hasty, {
    holdout: 0.999,
    redact: ['emails'],
  });
  const { text } = await ask({ messages: [user('Hi'), assistant('Hello'), user("That's wrong")], tools });
  expect(text).toContain('cancel_order');
  const { id, trajectory } = await stored();
  expect(await store.lessons.exposures(id)).toMatchObject([{ lesson: 'l0', shown: false }]);
  expect(trajectory.interventions![0]!.note).toContain('[email 1]');
  await store.close();
  expect(readFileSync(location, 'latin1')).not.toContain('ann@');
});

it('tells one "yes" from another in a trimmed history, and gives Mistral the order that it wants', () => {
  const [first, second] = ['Cancel 7?', 'Cancel 8?'].map((asked) => [assistant(asked), user('yes')]);
  const anchors = (...messages) => placesIn({ messages }).map(({ anchor }) => anchor);
  expect(anchors(...second!)).toEqual(anchors(...first!, ...second!).slice(1));
  const [place] = placesIn({ model: 'mistral-large', messages: [{ role: 'tool', tool_call_id: 'a' }] });
  expect(place!.insert('A note')).toMatchObject({ next: [{ role: 'assistant' }, { role: 'user' }] });
});
