// Our converter against llama.cpp's own, which needs PyTorch (4.2 GB on Linux). No real GPT-2 tokenizer is tested.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { toScope } from '../../src/core/scope.js';
import { convertLlama } from '../../src/platform/models/local/convert/llama.js';
import { precisions } from '../../src/platform/models/local/convert/precision.js';
import { loadWeights } from '../../src/platform/models/local/engine.js';
import { fetchLocalModel, localModel } from '../../src/platform/models/local/index.js';
import { findWeights } from '../../src/platform/models/local/weights.js';
import { scratch } from '../support/scratch.js';
import { safetensors, tinyConfig, tinyShapes } from '../support/tiny-llama.js';
import { compareByReference, convertByReference } from './reference-converter.js';

const source = findWeights('smollm2-135m').folder!;
const realTokenizer = () =>
  Object.fromEntries(
    ['tokenizer.json', 'tokenizer_config.json'].map((name) => [name, readFileSync(join(source, name))]),
  );

beforeAll(() => fetchLocalModel('smollm2-135m', toScope()));

test("SmolLM2 at 16 bits has the tensors, tokens and greedy output of llama.cpp's own conversion", async () => {
  const folder = scratch();
  const [reference, ours] = [join(folder, 'reference.gguf'), join(folder, 'ours.gguf')];
  await convertByReference(source, reference, 'f16');
  await convertLlama(source, ours, 'f16', toScope());
  expect(await compareByReference(reference, ours)).toEqual({ compared: 272, differing: [] });

  const text = `${readFileSync('CONTRIBUTING.md', 'utf8')} I'LL pay 1234.50 €\r\n\t\tnaïve 日本語 🙂  <|im_end|><repo_name>  \n\n`;
  const outcome = async (path: string) => {
    const model = localModel(path, { contextSize: 256, parallel: 1, threads: 1 });
    const replies = [];
    for (const text of ['Why is the sky blue?', 'Write a Python function that adds 12 to a number.']) {
      replies.push(await model.generate({ messages: [{ role: 'user', text }], maxTokens: 40 }, toScope()));
    }
    const weights = await loadWeights(findWeights(path).name, path);
    return { replies, tokens: [weights.tokenize(text, true), weights.tokenize(text, false)] };
  };
  const expected = await outcome(reference);
  expect(expected.replies[0]!.text).toMatch(/blue|light/i);
  expect(await outcome(ours)).toEqual(expected);
});

test('shards, an output table and Llama 3 positions match the reference at every precision', async () => {
  const shards = {
    'model-00001-of-00002.safetensors': tinyShapes(49152),
    'model-00002-of-00002.safetensors': { 'lm_head.weight': [49152, 64] },
  };
  const owners = Object.entries(shards).flatMap(([file, shapes]) =>
    Object.keys(shapes).map((name) => [name, file]),
  );
  const rope_scaling = {
    rope_type: 'llama3',
    factor: 8,
    low_freq_factor: 1,
    high_freq_factor: 4,
    original_max_position_embeddings: 256,
  };
  const folder = scratch({
    ...realTokenizer(),
    ...Object.fromEntries(Object.entries(shards).map(([file, shapes]) => [file, safetensors(shapes)])),
    'model.safetensors.index.json': JSON.stringify({ weight_map: Object.fromEntries(owners) }),
    'config.json': JSON.stringify({ ...tinyConfig, vocab_size: 49152, rope_theta: 10000, rope_scaling }),
  });
  await convertByReference(folder, join(folder, 'reference.gguf'), 'f32');
  for (const precision of precisions) {
    await convertLlama(folder, join(folder, 'ours.gguf'), precision, toScope());
    expect(await compareByReference(join(folder, 'reference.gguf'), join(folder, 'ours.gguf'))).toEqual({
      compared: 13,
      differing: [],
    });
  }
});

test('a SmolLM3 has the tensors and the architecture that the reference gives it', async () => {
  const kind = { architectures: ['SmolLM3ForCausalLM'], model_type: 'smollm3', no_rope_layers: [1] };
  const folder = scratch({
    ...realTokenizer(),
    'model.safetensors': safetensors(tinyShapes(49152)),
    'config.json': JSON.stringify({ ...tinyConfig, ...kind, vocab_size: 49152, rope_theta: 5e6 }),
  });
  const [reference, ours] = [join(folder, 'reference.gguf'), join(folder, 'ours.gguf')];
  await convertByReference(folder, reference, 'f32');
  await convertLlama(folder, ours, 'f16', toScope());
  expect(await compareByReference(reference, ours)).toEqual({ compared: 11, differing: [] });
  const settingsOf = async (path: string) => (await loadWeights(path, path)).fileInfo.metadata.smollm3;
  expect(await settingsOf(reference)).toMatchObject({ rope: { freq_base: 5e6 } });
  expect(await settingsOf(ours)).toMatchObject(await settingsOf(reference));
});
