import { describe, expect, test } from 'vitest';
import { ContextOverflow } from '../../../../src/core/errors.js';
import { toScope } from '../../../../src/core/scope.js';
import { askText } from '../../../../src/platform/models/ask.js';
import { requestTokens } from '../../../../src/platform/models/fit.js';
import { scriptedModel } from '../../../../src/platform/models/scripted.js';
import { failing, hello, served } from './served.js';

const limitsOf = (requests) => requests.map((body) => body.max_tokens);
const claude = (usage = {}) => ({
  status: 200,
  body: {
    type: 'message',
    content: [{ type: 'text', text: 'Hi.' }],
    stop_reason: 'end_turn',
    usage: { input_tokens: 10, output_tokens: 5, ...usage },
  },
});
const thinkingOn = { text: '<think>Hm', finish: 'length' } as const;

describe('room to think on a smaller server', () => {
  const thinker = 'compatible:openai/gpt-oss-20b';

  test('is what its stated context leaves, from then on', async () => {
    const tooLong = failing(400, "This model's maximum context length is 8192 tokens.");
    const { ask, requests } = await served(thinker, (body) => (body.max_tokens > 8190 ? tooLong : 'Hi.'));
    await ask();
    await ask();
    const left = 8192 - requestTokens(hello);
    expect(limitsOf(requests)).toEqual([16_484, left, left]);
  });

  test('is halved where the context is not stated', async () => {
    const tooLong = failing(400, 'The request exceeds the available context size.');
    const { ask, requests } = await served(thinker, (body) => (body.max_tokens > 5000 ? tooLong : 'Hi.'));
    await ask();
    expect(limitsOf(requests)).toEqual([16_484, 8292, 4196]);
  });

  test('is halved under a limit on output, from then on', async () => {
    const tooMany = failing(400, 'max_tokens must be less than or equal to 8192.');
    const { ask, requests } = await served(thinker, (body) => (body.max_tokens > 8192 ? tooMany : 'Hi.'));
    await ask();
    await ask();
    expect(limitsOf(requests)).toEqual([16_484, 8292, 4196, 4196]);
  });

  test('is not lost to one prompt that fits in no way', async () => {
    const tooLong = failing(400, 'The request exceeds the available context size.');
    const { ask, requests } = await served(thinker, (body) =>
      body.messages[0].content === 'Hello' ? 'Hi.' : tooLong,
    );
    await expect(ask({ messages: [{ role: 'user', text: 'Long' }] })).rejects.toThrow(ContextOverflow);
    await ask();
    expect(limitsOf(requests).slice(-2)).toEqual([100, 16_484]);
  });

  test('that runs out is named as the cause', async () => {
    const model = scriptedModel(() => ({ text: '', finish: 'length' }));
    await expect(askText(model, hello, toScope())).rejects.toThrow(/spent on thinking.*larger context/);
  });
});

describe('Ollama', () => {
  test.each([
    ['ollama:qwen3:8b', undefined, { reasoning_effort: 'none', temperature: 0 }],
    ['ollama:gpt-oss:20b', undefined, { reasoning_effort: 'low', temperature: 0.6 }],
    ['ollama:qwen3:8b', 32_768, { temperature: 0 }],
    ['compatible:qwen3', 4096, {}],
  ])('%s with a context of %s is sent %o', async (spec, contextSize, expected) => {
    const { ask, requests } = await served(spec, ['Hi.'], { contextSize });
    await ask();
    const [{ reasoning_effort, temperature }] = requests;
    expect({ reasoning_effort, temperature }).toEqual(expected);
  });

  test('thinks where there is room, and keeps a temperature that was asked for', async () => {
    const { ask, requests } = await served('ollama:qwen3:8b', [thinkingOn, 'Hi.'], { contextSize: 32_768 });
    await ask();
    await ask({ temperature: 0.2 });
    expect(requests.slice(1)).toMatchObject([{ max_tokens: 16_484, temperature: 0.6 }, { temperature: 0.2 }]);
  });

  test('is no longer told an effort that it refuses', async () => {
    const { ask, requests } = await served('ollama:m', [
      failing(400, "invalid reasoning value: 'none'"),
      'Hi.',
    ]);
    await ask();
    await ask();
    expect(requests.map((body) => body.reasoning_effort)).toEqual(['none', undefined, undefined]);
  });
});

test('another server is told not to think once it shows that it does, with no room to', async () => {
  const { ask, requests } = await served(
    'compatible:m',
    (body) => (body.reasoning_effort === 'none' ? 'Hi.' : thinkingOn),
    { contextSize: 2048 },
  );
  expect((await ask()).text).toBe('Hi.');
  expect(requests).toHaveLength(2);
});

describe('a shared opening', () => {
  const messages = [
    { role: 'system', text: 'Read runs.' },
    { role: 'system', text: 'Quote them.' },
    { role: 'user', text: 'The policy.', cacheable: true },
    { role: 'user', text: 'A run.' },
  ] as const;

  test("is marked for Anthropic's cache, whose reads and writes are counted", async () => {
    const { ask, requests } = await served('anthropic:m', [
      claude({ cache_creation_input_tokens: 30, cache_read_input_tokens: 60 }),
    ]);
    const { usage } = await ask({ messages });
    const cache_control = { type: 'ephemeral' };
    expect(requests[0].system).toEqual([{ type: 'text', text: 'Read runs.\n\nQuote them.', cache_control }]);
    expect(requests[0].messages).toEqual([
      {
        role: 'user',
        content: [
          { type: 'text', text: 'The policy.', cache_control },
          { type: 'text', text: 'A run.' },
        ],
      },
    ]);
    expect(usage).toEqual({ inputTokens: 100, outputTokens: 5, cachedTokens: 60, cacheWriteTokens: 30 });
  });

  test('is one message with what follows elsewhere, since some templates want the roles to alternate', async () => {
    const { ask, requests } = await served('compatible:m', ['Hi.']);
    await ask({ messages });
    expect(requests[0].messages.slice(1)).toEqual([{ role: 'user', content: 'The policy.\n\nA run.' }]);
  });
});

test('a tool with no schema is sent as one that takes an object', async () => {
  const { ask, requests } = await served('anthropic:m', [claude()]);
  await ask({ tools: [{ name: 'look', description: '', parameters: {} }] });
  expect(requests[0].tools[0].input_schema).toEqual({ type: 'object', properties: {} });
});
