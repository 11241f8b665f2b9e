import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../../core/errors.js';
import type { Scope } from '../../../../core/scope.js';
import { shardsOf } from './folder.js';
import { type Tensor, writeGguf } from './gguf.js';
import { type LlamaConfig, llamaMetadata, readLlamaConfig, ropeFactors } from './llama-config.js';
import { type Encoding, encodings, type Precision } from './precision.js';
import { readSafetensors, type StoredTensor } from './safetensors.js';
import { tokenizerMetadata } from './tokenizer.js';

const valuesPerPiece = 1 << 21;

/** Transformers' name for each module, and llama.cpp's. */
const moduleNames = new Map([
  ['model.embed_tokens', 'token_embd'],
  ['model.norm', 'output_norm'],
  ['lm_head', 'output'],
  ['input_layernorm', 'attn_norm'],
  ['self_attn.q_proj', 'attn_q'],
  ['self_attn.k_proj', 'attn_k'],
  ['self_attn.v_proj', 'attn_v'],
  ['self_attn.o_proj', 'attn_output'],
  ['post_attention_layernorm', 'ffn_norm'],
  ['mlp.gate_proj', 'ffn_gate'],
  ['mlp.up_proj', 'ffn_up'],
  ['mlp.down_proj', 'ffn_down'],
]);

/** Turns a folder of Llama-architecture safetensors into one GGUF file. */
export async function convertLlama(
  folder: string,
  path: string,
  precision: Precision,
  scope: Scope,
): Promise<void> {
  const config = await readLlamaConfig(folder);
  const metadata = {
    ...llamaMetadata(config),
    'general.file_type': encodings[precision].fileType,
    'general.quantization_version': 2,
    ...(await tokenizerMetadata(folder, config.vocab_size)),
  };
  const tensors = (await readShards(folder))
    .filter(({ name }) => !name.endsWith('.rotary_emb.inv_freq'))
    .map((stored) => convertTensor(stored, config, precision));
  expectWhole(tensors, config, folder);
  const factors = ropeFactors(config);
  if (factors) {
    tensors.push({
      name: 'rope_freqs.weight',
      shape: [factors.length],
      encoding: encodings.f32,
      values: () => [factors],
    });
  }
  let reported = -1;
  await writeGguf(path, metadata, tensors, (done, total) => {
    scope.signal.throwIfAborted();
    const percent = Math.floor((100 * done) / total);
    if (percent > reported)
      scope.emit({ type: 'progress', label: `Converting to ${precision}`, done, total, unit: 'bytes' });
    reported = percent;
  });
}

async function readShards(folder: string): Promise<StoredTensor[]> {
  const paths = (await shardsOf(folder)).map((name) => join(folder, name));
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new UsageError(`${missing} is missing. Download the whole model again.`);
  return (await Promise.all(paths.map((path) => readSafetensors(path)))).flat();
}

function expectWhole(tensors: readonly Tensor[], config: LlamaConfig, folder: string): void {
  const present = new Set(tensors.map(({ name }) => name));
  const inLayer = [...moduleNames.values()].filter((module) => /^(attn|ffn)_/.test(module));
  const layers = Array.from({ length: config.num_hidden_layers }, (_, layer) =>
    inLayer.map((module) => `blk.${layer}.${module}`),
  );
  const missing = ['token_embd', 'output_norm', ...layers.flat()].find(
    (name) => !present.has(`${name}.weight`),
  );
  if (missing)
    throw new UsageError(`The model in ${folder} lacks ${missing}.weight. Download the whole model again.`);
}

/** With no `head_dim`, rows stay in their order. */
export function convertTensor(
  stored: StoredTensor,
  config: Partial<Pick<LlamaConfig, 'head_dim'>>,
  precision: Precision,
): Tensor {
  const [, layer, source = '', kind] =
    /^(?:model\.layers\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(stored.name) ?? [];
  const module = moduleNames.get(source);
  if (!module)
    throw new UsageError(`A Llama model has no tensor ${stored.name}. Use a GGUF file of this model.`);
  const [rows = 1, columns = 1] = stored.shape;
  const rotary = module === 'attn_q' || module === 'attn_k' ? config.head_dim : undefined;
  const step = rotary ?? Math.ceil(valuesPerPiece / columns);
  return {
    name: `${layer === undefined ? '' : `blk.${layer}.`}${module}.${kind}`,
    shape: stored.shape,
    encoding: encodingFor(module, stored.shape, precision),
    async *values() {
      for (let row = 0; row < rows; row += step) {
        const piece = await stored.read(row * columns, Math.min(step, rows - row) * columns);
        yield rotary ? interleaveHalves(piece, columns) : piece;
      }
    },
  };
}

function encodingFor(module: string, [, columns]: readonly number[], precision: Precision): Encoding {
  if (columns === undefined) return encodings.f32;
  if (columns % encodings[precision].blockSize !== 0) return encodings.f16;
  // The table that picks each token suffers most from 4 bits.
  return encodings[precision === 'q4_0' && ['token_embd', 'output'].includes(module) ? 'q8_0' : precision];
}

/** Within a head, Transformers rotates row `i` with row `i + half`, and llama.cpp rotates neighbours. */
function interleaveHalves(head: Float32Array, columns: number): Float32Array {
  const rows = head.length / columns;
  const result = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const from = ((row % 2) * (rows / 2) + (row >> 1)) * columns;
    result.set(head.subarray(from, from + columns), row * columns);
  }
  return result;
}
