import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../../../src/core/errors.js';
import { toScope } from '../../../../../src/core/scope.js';
import { convertLlama } from '../../../../../src/platform/models/local/convert/llama.js';
import {
  encode,
  encodings,
  fromHalf,
  toHalf,
} from '../../../../../src/platform/models/local/convert/precision.js';
import { scratch } from '../../../../support/scratch.js';
import {
  safetensors,
  tinyConfig,
  tinyLlama,
  tinyShapes,
  tinyTokenizer,
} from '../../../../support/tiny-llama.js';

async function converted(changes: Record<string, string | Buffer | undefined> = {}) {
  const files = Object.entries({ ...tinyLlama(), ...changes }).filter(([, content]) => content !== undefined);
  const folder = scratch(Object.fromEntries(files) as Record<string, Buffer>);
  await convertLlama(folder, join(folder, 'out.gguf'), 'q4_0', toScope());
  return readFileSync(join(folder, 'out.gguf'));
}

describe('numbers', () => {
  test('every 16-bit float survives a round trip, and a tie goes to the even one', () => {
    const wrong = Array.from({ length: 0x7c00 }, (_, bits) => bits).filter(
      (bits) =>
        toHalf(fromHalf(bits)) !== bits ||
        toHalf(-fromHalf(bits)) !== (bits | 0x8000) ||
        toHalf((fromHalf(bits) + fromHalf(bits + 1)) / 2) !== bits + (bits % 2),
    );
    expect(wrong).toEqual([]);
    expect([1, 65504, 2 ** -24, 1e9].map(toHalf)).toEqual([0x3c00, 0x7bff, 1, 0x7c00]);
  });

  test.each([
    ['q8_0', 1 / 200, (bytes: Buffer, i: number) => bytes.readInt8(2 + i)],
    ['q4_0', 1 / 7.9, (bytes: Buffer, i: number) => ((bytes[2 + (i % 16)]! >> (i < 16 ? 0 : 4)) & 15) - 8],
  ] as const)('a %s block stays within a step of its values', (name, step, level) => {
    const blocks = fc.float32Array({ minLength: 32, maxLength: 32, min: -100, max: 100, noNaN: true });
    fc.assert(
      fc.property(blocks, (values) => {
        const bytes = Buffer.from(encode(values, encodings[name]));
        const allowed = Math.max(...values.map(Math.abs)) * step + 1e-5;
        return values.every(
          (value, i) => Math.abs(fromHalf(bytes.readUInt16LE()) * level(bytes, i) - value) <= allowed,
        );
      }),
    );
  });
});

describe('conversion', () => {
  test('writes every tensor under its GGUF name', async () => {
    const file = await converted();
    expect([file.toString('latin1', 0, 4), file.readUInt32LE(4), file.readBigUInt64LE(8)]).toEqual([
      'GGUF',
      3,
      11n,
    ]);
    expect(file.includes('blk.0.attn_q.weight')).toBe(true);
  });

  test('reads a config as Windows saves it', async () => {
    const text = `\ufeff${JSON.stringify(tinyConfig, null, 2).replaceAll('\n', '\r\n')}`;
    const clean = await converted();
    expect((await converted({ 'config.json': text })).equals(clean)).toBe(true);
    expect((await converted({ 'config.json': Buffer.from(text, 'utf16le') })).equals(clean)).toBe(true);
  });

  const config = (changes: object) => ({ 'config.json': JSON.stringify({ ...tinyConfig, ...changes }) });
  const index = (file: string) => ({
    'model.safetensors.index.json': JSON.stringify({ weight_map: { a: file } }),
  });
  const { 'model.layers.0.mlp.up_proj.weight': _, ...incomplete } = tinyShapes();

  test.each([
    [/every fourth layer/, config({ model_type: 'smollm3', no_rope_layers: [0] })],
    [/every fourth layer/, config({ model_type: 'smollm3', no_rope_layer_interval: 2 })],
    [/only the Llama and SmolLM3/, config({ model_type: 'bert' })],
    [/only plain and Llama 3 positions/, config({ rope_scaling: { rope_type: 'yarn' } })],
    [/more tokens than/, config({ vocab_size: 2 })],
    [/Cannot convert .*config.json/, { 'config.json': '{' }],
    [/tokenizer.json is missing/, { 'tokenizer.json': undefined }],
    [
      /Cannot convert the tokenizer/,
      { 'tokenizer.json': JSON.stringify({ ...tinyTokenizer, pre_tokenizer: { type: 'Metaspace' } }) },
    ],
    [/has no model.safetensors/, { 'model.safetensors': undefined }],
    [/git lfs pull/, { 'model.safetensors': 'version 1\noid sha256:0\nsize 12\n' }],
    [/cut short/, { 'model.safetensors': safetensors(tinyShapes()).subarray(0, -4) }],
    [/cut short/, { 'model.safetensors': '' }],
    [/as I8/, { 'model.safetensors': safetensors(tinyShapes(), 'I8') }],
    [
      /has no tensor vision.weight/,
      { 'model.safetensors': safetensors({ ...tinyShapes(), 'vision.weight': [2] }) },
    ],
    [/lacks blk.0.ffn_up.weight/, { 'model.safetensors': safetensors(incomplete) }],
    [/other.safetensors is missing/, index('other.safetensors')],
    [/in the same folder/, index('../model.safetensors')],
  ])('refuses with %s', async (message, changes) => {
    const error = await converted(changes).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
  });
});
