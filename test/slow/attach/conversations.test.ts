import { readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { recall } from '../../../src/attach/adapters/ai-sdk.js';
import { recallFetch } from '../../../src/attach/adapters/fetch.js';
import { recallMiddleware, recallModel } from '../../../src/attach/adapters/langchain.js';
import { toScope } from '../../../src/core/scope.js';
import { estimateTokens } from '../../../src/platform/models/fit.js';
import { namedModel } from '../../../src/platform/models/named.js';
import { collect } from '../../support/scratch.js';
import { listening, post, provider, scratchMemory, scratchServer, storeWith } from '../../support/serving.js';

const rules = ['Refund in cents.', 'Never ship batteries.', 'Dates are written DD.MM.YYYY.'];
const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const named = (id: string) => ({ 'x-unrepeat-conversation': id });
const said = ({ trajectory }) => trajectory.steps.map(({ text }) => text).join('|');

async function attached(options = {}, script?) {
  const [{ store, location }, upstream] = await Promise.all([storeWith(...rules), provider(script)]);
  const memory = scratchMemory({ store: location, ...options });
  const chat = async (messages, headers = {}, through = memory) => {
    const response = await post(
      `${upstream.url}/chat/completions`,
      { messages },
      headers,
      recallFetch(through),
    );
    await response.text();
    return response.headers.get('x-unrepeat-conversation');
  };
  const sent = (at = -1) => JSON.parse(upstream.requests.at(at)!.text).messages;
  const stored = async () => collect((await memory.store()).traces.read());
  return { store, location, upstream, memory, chat, sent, stored };
}

describe.each([
  ['/chat/completions', 'messages', (text) => text],
  ['/responses', 'input', (text) => [{ type: 'input_text', text }]],
  ['/messages', 'messages', (text) => [{ type: 'text', text }]],
])('20 turns of %s', (path, key, content) => {
  it.each([
    ['fetch', 'named'],
    ['fetch', 'unnamed'],
    ['proxy', 'named'],
    ['proxy', 'unnamed'],
  ])('through the %s, %s, each begin with the bytes of the one before', async (way, naming) => {
    const { store, location, upstream } = await attached();
    const start = async () => {
      if (way === 'proxy')
        return scratchServer({ upstream: upstream.url, memory: { store: location } }).then(
          ({ url, close }) => ({ url: `${url}/v1`, send: fetch, close }),
        );
      const memory = scratchMemory({ store: location });
      return { url: upstream.url, send: recallFetch(memory), close: memory.close };
    };
    let front = await start();
    const messages: object[] = [];
    for (let turn = 0; turn < 20; turn++) {
      if (turn === 5)
        await store.lessons.edit((await store.lessons.list())[0]!, { rule: 'Refund in euros.' });
      if (turn === 7)
        await store.lessons.add('late', {
          rule: 'Be fine politely.',
          evidence: [],
          author: 'person',
          status: 'active',
        });
      if (turn === 10) front = await front.close().then(start);
      messages.push(
        user(
          content(
            { 0: 'I want a refund, café.', 3: 'And ship batteries.', 12: 'A refund again.' }[turn] ?? 'Fine',
          ),
        ),
      );
      const body = { model: 'm', stream: turn % 2 === 0, [key]: messages };
      await (await post(front.url + path, body, naming === 'named' ? named('c') : {}, front.send)).text();
      messages.push(assistant('Done.'));
    }
    await front.close();

    const texts = upstream.requests.map(({ text }) => text.slice(text.indexOf('['), text.lastIndexOf(']')));
    for (const [at, text] of texts.slice(1).entries()) expect(text.startsWith(texts[at]!)).toBe(true);
    expect(texts[19]!.match(/Refund in \w+|Never ship|Be fine|Dates/g)).toEqual([
      'Refund in cents',
      'Never ship',
      'Be fine',
    ]);
    const [trace, ...others] = await collect(store.traces.read());
    expect([trace!.trajectory.steps.length, others.length]).toEqual([40, 0]);
    expect(said(trace)).not.toContain('advice');
    expect((await store.lessons.exposures(trace!.id)).map(({ lesson, version }) => lesson + version)).toEqual(
      ['l01', 'l11', 'late1'],
    );
  });
});

describe('a request with no name', () => {
  it('keeps apart users who open with the same words', async () => {
    const { chat, stored } = await attached();
    const opening = [user('Hello')];
    await Promise.all([chat(opening), chat(opening), chat(opening)]);
    await Promise.all(
      ['Refund me', 'Ship it'].map((text) => chat([...opening, assistant('Done.'), user(text)])),
    );
    expect((await stored()).map(said).sort()).toEqual([
      'Hello|Done.',
      'Hello|Done.|Refund me|Done.',
      'Hello|Done.|Ship it|Done.',
    ]);
  });

  it('continues nothing unless it begins with all the messages, the reply included', async () => {
    const { chat } = await attached();
    const id = await chat([user('Hello')]);
    expect(await chat([user('Hello'), assistant('Other.'), user('More')])).not.toBe(id);
    expect(await chat([user('Hello'), assistant('Done.'), user('More')])).toBe(id);
    expect(await chat([user('Hello'), assistant('Done.'), user('More')])).not.toBe(id);
  });

  it('follows previous_response_id, and repeats no advice that the provider has', async () => {
    const { memory, upstream, stored } = await attached();
    const reply = (id) => ({ id, object: 'response', output: [{ type: 'message', ...assistant('Done.') }] });
    const send = recallFetch(memory, {
      fetch: async (_, init) => Response.json(reply(`r${bodies.push(`${init?.body}`)}`)),
    });
    const bodies: string[] = [];
    await (await post(`${upstream.url}/responses`, { input: 'A refund' }, {}, send)).text();
    await (
      await post(
        `${upstream.url}/responses`,
        { input: 'Refund the batteries', previous_response_id: 'r1' },
        {},
        send,
      )
    ).text();
    expect(bodies.map((body) => body.match(/Refund in cents|Never ship/g))).toEqual([
      ['Refund in cents'],
      ['Never ship'],
    ]);
    expect((await stored()).map(said)).toEqual(['A refund|Done.|Refund the batteries|Done.']);
  });
});

describe('a named conversation', () => {
  it('keeps its advice and its steps when the host drops old messages', async () => {
    const { chat, sent, stored } = await attached();
    await chat([user('A refund')], named('c'));
    await chat([assistant('Done.'), user('Thanks')], named('c'));
    expect(sent()[1].content).toMatch(/^<advice>.*Refund in cents.*Thanks$/s);
    expect((await stored()).map(said)).toEqual(['A refund|Done.|Thanks|Done.']);
  });

  it('may pass between processes', async () => {
    const { chat, sent, stored, memory, location, store } = await attached();
    const other = scratchMemory({ store: location });
    const messages = [user('Hello'), assistant('Done.'), user('A refund'), assistant('Done.'), user('Bye')];
    await chat(messages.slice(0, 1), named('c')).then(memory.flush);
    await chat(messages.slice(0, 3), named('c'), other).then(other.flush);
    await store.lessons.edit((await store.lessons.list())[0]!, { status: 'retired' });
    await chat(messages, named('c'));
    expect(sent().slice(0, 3)).toEqual(sent(-2));
    expect((await stored()).map(said)).toEqual(['Hello|Done.|A refund|Done.|Bye|Done.']);
  });

  it('takes an outcome from another process, before or after it is stored, and from no other agent', async () => {
    const { chat, stored, location, memory } = await attached();
    const [other, stranger] = [
      scratchMemory({ store: location }),
      scratchMemory({ store: location, agent: 'b' }),
    ];
    await other.report('early', { passed: false, feedback: 'Too soon' }).then(other.flush);
    await Promise.all(['early', 'late'].map((id) => chat([user(id)], named(id)))).then(memory.flush);
    await other.report('late', { passed: true }).then(other.flush);
    await stranger.report('late', { passed: false }).then(stranger.flush);
    expect(Object.fromEntries((await stored()).map(({ source, verdict }) => [source.id, verdict]))).toEqual({
      early: { passed: false, judge: 'tool', feedback: 'Too soon' },
      late: { passed: true, judge: 'tool' },
    });
    expect((await stranger.recall('A refund')).advice).toBe('');
    expect(await other.report('late', { passed: 'no' as never })).toBe(false);
    expect(other.warnings).toHaveLength(1);
  });

  it('keeps the reference of an outcome, whenever it comes and however the conversation goes on', async () => {
    const { chat, stored, memory } = await attached({ redact: ['emails'] });
    const mailing = (to) => ({ calls: [{ name: 'mail', arguments: { to } }] });
    const outcome = { passed: false, reference: mailing('ann@example.com') };
    await memory.report('early', outcome);
    await Promise.all(['early', 'late', 'bad'].map((id) => chat([user(id)], named(id))));
    await memory.report('late', outcome);
    for (const reference of ['mail', { calls: 'mail' }, { calls: [{ name: 'mail' }] }, { mentions: 'a' }])
      await memory.report('bad', { passed: false, reference: reference as never });
    await chat([user('late'), assistant('Done.'), user('More')], named('late'));
    expect(
      Object.fromEntries(
        (await stored()).map(({ source, verdict, reference }) => [source.id, [verdict?.passed, reference]]),
      ),
    ).toEqual({
      early: [false, mailing('[email 1]')],
      late: [false, mailing('[email 1]')],
      bad: [false, undefined],
    });
    expect(memory.warnings).toHaveLength(4);
  });

  it('gets no more advice in all than the cap', async () => {
    const { chat, sent } = await attached({ maxTokens: 45 });
    await chat(
      [user('refund'), assistant('a'), user('batteries'), assistant('b'), user('dates')],
      named('c'),
    );
    const advice = sent().flatMap(({ content }) => content.match(/<advice>.*<\/advice>\s*/s) ?? []);
    expect(advice).toHaveLength(1);
    expect(estimateTokens(advice[0])).toBeLessThanOrEqual(45);
  });
});

describe('what is recorded', () => {
  it('leaves out an outage, and gives its retry the same advice', async () => {
    let calls = 0;
    const { chat, sent, stored } = await attached({}, () => (++calls === 1 ? new Error('Down') : 'Done.'));
    await chat([user('A refund')], named('c'));
    expect(await stored()).toEqual([]);
    await chat([user('A refund')], named('c'));
    expect(sent()).toEqual(sent(0));
    expect((await stored()).map(said)).toEqual(['A refund|Done.']);
  });

  const responding = [
    { type: 'response.created', response: { id: 'resp_0', status: 'in_progress', output: [] } },
    { type: 'response.output_item.added', output_index: 0, item: { type: 'message', role: 'assistant' } },
    { type: 'response.output_text.delta', output_index: 0, delta: 'Do' },
  ];
  const messaging = [
    { type: 'message_start', message: { id: 'm', stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: 'Do' } },
  ];

  it.each([
    [
      'an error in a chat stream',
      [{ choices: [{ delta: { content: 'Do' } }] }, { error: { message: 'Busy' } }],
    ],
    ['an error in a Responses stream', [...responding, { type: 'error', code: null, message: 'Busy' }]],
    ['an error in a Messages stream', [...messaging, { type: 'error', error: { message: 'Busy' } }]],
    ['a Responses stream that closes early', responding],
    ['a Messages stream that closes early', messaging],
  ])('leaves out %s', async (_, sent) => {
    const { memory, stored } = await attached();
    const events = sent.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    const url = await listening((_, response) => void response.end(events));
    const response = await post(
      `${url}/chat/completions`,
      { messages: [user('Hi')] },
      {},
      recallFetch(memory),
    );
    expect([await response.text(), await stored()]).toEqual([events, []]);
  });

  it('leaves out our own calls, which get no advice either', async () => {
    const { location, upstream, stored } = await attached();
    const server = await scratchServer({ upstream: upstream.url, memory: { store: location } });
    const model = namedModel('compatible:m', { baseUrl: `${server.url}/v1` });
    await model.generate({ messages: [{ role: 'user', text: 'A refund' }], maxTokens: 9 }, toScope());
    await server.close();
    expect(upstream.requests[0]!.text).not.toContain('advice');
    expect(await stored()).toEqual([]);
  });

  it('leaves alone a request whose body is signed', async () => {
    const { chat, sent, stored } = await attached();
    await chat([user('A refund')], { authorization: 'AWS4-HMAC-SHA256 Signature=00' });
    expect([sent(), await stored()]).toEqual([[user('A refund')], []]);
  });

  it('holds no secret, and no address if asked', async () => {
    const { chat, stored } = await attached({ redact: ['emails'] });
    await chat([user('I am ann@example.com, password: hunter22x')]);
    expect((await stored()).map(said)).toEqual(['I am [email 1], password: [redacted]|Done.']);
  });
});

describe('a careful rollout', () => {
  it('in shadow records what it would have shown, and shows nothing', async () => {
    const { chat, sent, stored, store, memory } = await attached({ mode: 'shadow' });
    await chat([user('A refund')]);
    expect([sent(), await memory.recall('A refund')]).toEqual([
      [user('A refund')],
      { advice: '', lessons: [] },
    ]);
    expect(await store.lessons.exposures((await stored())[0]!.id)).toEqual([
      { lesson: 'l0', version: 1, shown: false, probability: 0 },
    ]);
  });

  it.each(['off', 'OFF ', 'of'])(
    'does nothing at all with UNREPEAT_MODE=%s, whatever the code says',
    async (mode) => {
      vi.stubEnv('UNREPEAT_MODE', mode);
      const { chat, sent, stored, memory } = await attached({ mode: 'on' }).finally(vi.unstubAllEnvs);
      await chat([user('A refund')], named('c'));
      expect([sent(), await memory.report('c', { passed: true }), await stored()]).toEqual([
        [user('A refund')],
        false,
        [],
      ]);
    },
  );

  it('serves a candidate only to one who opts in', async () => {
    const { store, location, memory } = await attached();
    await store.lessons.add('new', {
      rule: 'Wrap gifts.',
      evidence: [],
      author: 'code',
      status: 'candidate',
    });
    expect((await memory.recall('A gift')).lessons).toEqual([]);
    expect((await scratchMemory({ store: location, candidates: true }).recall('A gift')).lessons).toEqual([
      'new',
    ]);
  });
});

describe('turns that go astray', () => {
  const half = 'data: {"choices":[{"delta":{"content":"I will ref"}}]}\n\n';

  it.each(['fetch', 'proxy'])(
    'records no reply that broke off or was stopped, through the %s',
    async (way) => {
      const { memory, location, stored } = await attached();
      const upstream = await listening(
        ({ headers }, response) => void response.write(half, () => headers['x-break'] && response.destroy()),
      );
      const server = await scratchServer({ upstream, memory: { store: location } });
      const [url, send] = way === 'proxy' ? [`${server.url}/v1`, fetch] : [upstream, recallFetch(memory)];
      const ask = (headers) => post(`${url}/chat/completions`, { messages: [user('Hi')] }, headers, send);
      await expect(ask({ 'x-break': '1' }).then((response) => response.text())).rejects.toThrow();
      const reader = (await ask({})).body!.getReader();
      await reader.read().then(() => reader.cancel());
      await server.close();
      expect(await stored()).toEqual([]);
    },
  );

  it('gives a newcomer neither the conversation nor the outcome of one who opened alike', async () => {
    const { chat, memory } = await attached();
    const [earlier, own, judged] = [
      await chat([user('Hi')]),
      await chat([user('Hi')]),
      await chat([user('Hi')]),
    ];
    await memory.report(judged!, { passed: false });
    const next = [user('Hi'), assistant('Done.'), user('More')];
    expect([await chat(next), await chat(next)]).toEqual([own, earlier]);
  });

  it('moves no advice from a reworded message, or into a side errand', async () => {
    const { chat, sent } = await attached();
    const opening = [user('Hello'), assistant('Done.')];
    await chat([...opening, user('A refund')], named('c'));
    await chat([...opening, user('I meant a refund')], named('c'));
    expect(sent()).toEqual([...opening, user(expect.stringContaining('in cents'))]);
    await chat([user('Write a title')], named('c'));
    expect(sent()).toEqual([user('Write a title')]);
  });

  it('keeps one trajectory when two processes take turns and send only the latest messages', async () => {
    const { chat, stored, memory, location } = await attached();
    const memories = [memory, scratchMemory({ store: location })];
    for (const turn of [0, 1, 2, 3])
      await chat([user(`q${turn}`)], named('c'), memories[turn % 2]).then(memories[turn % 2]!.flush);
    expect((await stored()).map(said)).toEqual(['q0|Done.|q1|Done.|q2|Done.|q3|Done.']);
  });

  it('applies an outcome to an imported trace, and to an id that was redacted', async () => {
    const { chat, stored, memory, location } = await attached({ redact: ['emails'] });
    await memory.import([
      { source: { format: 't', id: 'old' }, trajectory: { task: { input: 'Hi' }, steps: [], output: '' } },
    ]);
    await chat([user('Hi')], named('ann@example.com'));
    for (const id of ['old', 'ann@example.com'])
      await memory.report(id, { passed: false, feedback: 'Ask ann@example.com' });
    expect((await stored()).map(({ verdict }) => verdict?.feedback)).toEqual([
      'Ask [email 1]',
      'Ask [email 1]',
    ]);
    await memory.close();
    expect(readFileSync(location, 'latin1')).not.toContain('ann@');
  });

  it("advises each of LangChain's forms of a message", async () => {
    const { memory } = await attached();
    const ask = recallModel(memory, {
      invoke: async (messages: unknown[]) => ({ type: 'ai', content: JSON.stringify(messages) }),
    });
    for (const message of [['human', 'A refund'], { role: 'human', content: 'A refund' }, 'A refund'])
      expect((await ask([message] as never)).content.replace(/<advice>.*cents.*\\n\\n/, '!')).toBe(
        JSON.stringify([message]).replace('A refund', '!A refund'),
      );
  });

  it("records LangChain's structured answers as the messages that gave them", async () => {
    const { memory, stored } = await attached();
    const raw = { type: 'ai', content: '{"n":7}', usage_metadata: { input_tokens: 9, output_tokens: 2 } };
    const calling = { ...raw, content: '', tool_calls: [{ id: 'c', name: 'extract', args: { n: 7 } }] };
    const byTool = [
      calling,
      { type: 'tool', tool_call_id: 'c', content: '{"n":7}' },
      { type: 'ai', content: 'It is 7' },
    ];
    const asked = (content: string) => [{ type: 'human', content }];
    const model = { _defaultConfig: { model: 'named' } };
    for (const [name, messages] of Object.entries({ native: [raw], tool: byTool }))
      await recallMiddleware(memory).wrapModelCall({ messages: asked(name), model }, () => ({
        structuredResponse: { n: 7 },
        messages,
      }));
    for (const [name, reply] of Object.entries({
      raw: { raw, parsed: { n: 7 } },
      parsed: { type: 'x', n: 7 },
    }))
      await recallModel(memory, { invoke: async (_: unknown) => reply })(asked(name));
    const traces = await stored();
    expect(traces.map(said).sort()).toEqual([
      'native|{"n":7}',
      'parsed|{"type":"x","n":7}',
      'raw|{"n":7}',
      'tool||{"n":7}|It is 7',
    ]);
    expect(traces.find((trace) => said(trace).startsWith('tool'))?.trajectory).toMatchObject({
      model: 'named',
      usage: { inputTokens: 9, outputTokens: 2 },
    });
  });

  it("keeps the images in the AI SDK's prompts, as versions 6 and 7 give them", async () => {
    const { memory, stored } = await attached();
    const [bytes, url] = [new Uint8Array(12), new URL('https://example.com/a.png')];
    const files = [bytes, url, { type: 'data', data: bytes }, { type: 'url', url }];
    await recall(memory).wrapGenerate({
      params: { prompt: [user(files.map((data) => ({ type: 'file', mediaType: 'image/png', data })))] },
      model: { modelId: 'm', doGenerate: async () => ({ content: [{ type: 'text', text: 'Done.' }] }) },
    });
    const both = [`data:image/png;base64,${'A'.repeat(16)}`, url.href];
    expect((await stored())[0]?.trajectory.steps[0]?.images).toEqual([...both, ...both]);
  });

  it.each(['openai', 'azure'])("follows the AI SDK's previousResponseId for %s", async (provider) => {
    const { memory, stored } = await attached();
    for (const turn of [0, 1]) {
      const params = {
        prompt: [user(`q${turn}`)],
        providerOptions: { [provider]: turn ? { previousResponseId: 'resp_0' } : {} },
      };
      const doGenerate = async () => ({
        content: [{ type: 'text', text: 'Done.' }],
        response: { id: `resp_${turn}` },
      });
      await recall(memory).wrapGenerate({ params, model: { modelId: 'm', doGenerate } });
    }
    expect((await stored()).map(said)).toEqual(['q0|Done.|q1|Done.']);
  });
});
