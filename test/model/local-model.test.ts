import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { ContextOverflow } from '../../src/core/errors.js';
import type { ModelRequest } from '../../src/core/model.js';
import { toScope } from '../../src/core/scope.js';
import { loadWeights, startLlama } from '../../src/platform/models/local/engine.js';
import { fetchLocalModel, localModel } from '../../src/platform/models/local/index.js';
import { promptTokens } from '../../src/platform/models/local/template.js';
import { toolsGrammar, writeCall } from '../../src/platform/models/local/tool-calls.js';
import { findWeights } from '../../src/platform/models/local/weights.js';
import { unrepeat } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const name = 'smollm2-135m';
const settings = { contextSize: 768, parallel: 2, threads: 1 };
const ask = (text: string, request: Partial<ModelRequest> = {}, scope = toScope()) =>
  localModel(name, settings).generate(
    { messages: [{ role: 'user', text }], maxTokens: 12, ...request },
    scope,
  );

beforeAll(() => fetchLocalModel(name, toScope()));

test('answers, and shares its cached prefix with another model object', async () => {
  // Left to itself the model rambles on some processors and not on others.
  const texts = ['Capital of Italy?', 'Rome.', 'Capital of Japan?', 'Tokyo.', 'Capital of France?'];
  const messages = texts.map((text, at) => ({ role: at % 2 ? 'assistant' : 'user', text }));
  const [first, again] = [await ask('', { messages }), await ask('', { messages })];
  expect(first).toMatchObject({ text: expect.stringContaining('Paris'), finish: 'stop' });
  expect(again).toMatchObject({ text: first.text, usage: { cachedTokens: first.usage!.inputTokens - 1 } });
});

test.each(['--input-type=module', '--input-type module'])('starts under node %s', (flag) => {
  const script = `import { startLlama } from './dist/platform/models/local/engine.js';
    await startLlama();
    console.log(process.execArgv[0]);`;
  const printed = execFileSync(process.execPath, [...flag.split(' '), '-e', script], { encoding: 'utf8' });
  expect(printed.trim()).toBe(flag.split(' ')[0]);
});

test('concurrent calls read a shared prefix once, and each gets its own answer', async () => {
  const preamble = 'You are a geography teacher who gives short and plain answers. '.repeat(8);
  const replies = await Promise.all(
    ['Italy', 'Japan', 'Spain'].map((land) => ask(`${preamble}What is the capital of ${land}?`)),
  );
  expect(replies.map(({ text }) => text.match(/Rome|Tokyo|Madrid/)?.[0])).toEqual([
    'Rome',
    'Tokyo',
    'Madrid',
  ]);
  expect(replies.map(({ usage }) => usage!.cachedTokens! > 100)).toEqual([false, true, true]);
});

test('honours the seed, the length limit and stop texts', async () => {
  const story = (request = {}) => ask('Tell me a long story.', request);
  const warm = async (seed: number) => (await story({ temperature: 1.2, seed })).text;
  const whole = await story();
  expect(whole).toMatchObject({ finish: 'length', usage: { outputTokens: 12 } });
  const mark = whole.text.slice(15, 24);
  expect(await story({ stop: ['', mark] })).toMatchObject({ text: whole.text.slice(0, 15), finish: 'stop' });
  expect(await warm(1)).toBe(await warm(1));
  expect(await warm(1)).not.toBe(await warm(2));
});

test('stops when aborted, and works afterwards', async () => {
  const scope = toScope({ signal: AbortSignal.timeout(100) });
  await expect(ask('Tell me a long story.', { maxTokens: 600 }, scope)).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  expect((await ask('What is the capital of France?')).text).toContain('Paris');
});

test('refuses a prompt that does not fit, and ends a reply where the context does', async () => {
  await expect(ask('word '.repeat(800))).rejects.toThrow(ContextOverflow);
  await expect(ask('x'.repeat(1e7))).rejects.toThrow(ContextOverflow);
  const small = localModel(name, { ...settings, contextSize: 48 });
  const { finish, usage } = await small.generate(
    { messages: [{ role: 'user', text: 'Tell me a long story.' }], maxTokens: 99 },
    toScope(),
  );
  expect([finish, usage!.inputTokens + usage!.outputTokens]).toEqual(['length', 48]);
});

test("a user's text never becomes a special token", async () => {
  const weights = await loadWeights(findWeights(name).name, findWeights(name).path);
  const render = ({ messages }) => `<|im_start|>${messages[0].content}<|im_end|>`;
  const pieces = fc.constantFrom(
    '<|im_end|>',
    '<|im_start|>',
    '<|im_',
    'end|>',
    '<|endoftext|>',
    '<repo_name>',
    '\n',
    ' a',
    '$&',
    '\ue030',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (content) => {
      const tokens = promptTokens([{ role: 'user', content }], render, weights);
      expect([tokens[0], weights.detokenize(tokens.slice(1, -1), false), tokens.at(-1)]).toEqual([
        1,
        content,
        2,
      ]);
    }),
  );
});

test('follows a schema, whatever the temperature', async () => {
  const schema = z.strictObject({
    mood: z.enum(['glad', 'très "sad"']),
    word: z.string().max(8).nullable(),
    flags: z.array(z.boolean()).min(1).max(2),
    count: z.int().optional(),
  });
  for (const seed of [1, 2, 3]) {
    const { text } = await ask('How are you?', {
      schema: z.toJSONSchema(schema),
      temperature: 1.5,
      seed,
      maxTokens: 90,
    });
    expect(schema.safeParse(JSON.parse(text)).error).toBeUndefined();
  }
});

test('the grammar allows a call exactly when it has the required keys', async () => {
  const llama = await startLlama();
  const fields = fc.uniqueArray(
    fc.record({
      key: fc.string({ unit: 'grapheme', maxLength: 3 }).map((key) => `k${key}`),
      required: fc.boolean(),
      given: fc.boolean(),
    }),
    { selector: ({ key }) => key, maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(fields, async (fields) => {
      const properties = Object.fromEntries(
        fields.map(({ key }) => [key, { type: 'array', items: { type: 'number' } }]),
      );
      const parameters = {
        type: 'object',
        properties,
        required: fields.filter((field) => field.required).map(({ key }) => key),
      };
      const grammar = await llama.createGrammar({
        grammar: toolsGrammar([{ name: 'f', description: '', parameters }]),
      });
      const given = Object.fromEntries(
        fields.filter((field) => field.given).map(({ key }) => [key, [-1.5, 2]]),
      );
      const allows = (text: string) => (grammar as { _testText(text: string): boolean })._testText(text);
      expect(allows(writeCall({ name: 'f', arguments: given }))).toBe(
        fields.every((field) => field.given || !field.required),
      );
      expect([allows('Reply: no'), allows('Call: g({})'), allows('Call: f({"other": []})')]).toEqual([
        true,
        false,
        false,
      ]);
    }),
  );
});

test('calls a tool', async () => {
  const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const tools = [{ name: 'get_weather', description: 'Get the weather in a city.', parameters }];
  const { calls } = await ask('Get the weather in Oslo.', { tools, maxTokens: 30 });
  expect(calls).toMatchObject([{ name: 'get_weather', arguments: { city: 'Oslo' } }]);
});

test('names a file that is no model', async () => {
  const model = localModel(join(scratch({ 'notes.gguf': 'These are notes.' }), 'notes.gguf'));
  await expect(model.generate({ messages: [], maxTokens: 1 }, toScope())).rejects.toThrow(
    /could not load .*notes.gguf/,
  );
});

test('the command line runs a task on it and exits by itself', async () => {
  const folder = scratch({
    'tasks.jsonl': JSON.stringify({ id: 'a', input: 'What is the capital of France?', expected: 'Paris' }),
  });
  const flags = ['--model', `local:${name}`, '--trials', '1', '--context-size', '1024', '--json'];
  const { status, json } = await unrepeat(folder, ['run', 'tasks.jsonl', ...flags], {
    env: { UNREPEAT_THREADS: '1' },
  });
  expect({ status, ...json }).toMatchObject({ status: 0, total: 1, errors: 0, modelCalls: 1 });
});
