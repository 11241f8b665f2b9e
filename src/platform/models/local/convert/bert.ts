import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Scope } from '../../../../core/scope.js';
import { readJson } from './folder.js';
import { type Metadata, type Tensor, writeGguf } from './gguf.js';
import { encodings, type Precision } from './precision.js';
import { readSafetensors, type StoredTensor } from './safetensors.js';

const configSchema = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  layer_norm_eps: z.number(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  type_vocab_size: z.int(),
});

/** Transformers' name for each module, and llama.cpp's. Mean pooling has no use for the rest. */
const moduleNames = new Map([
  ['embeddings.word_embeddings', 'token_embd'],
  ['embeddings.position_embeddings', 'position_embd'],
  ['embeddings.token_type_embeddings', 'token_types'],
  ['embeddings.LayerNorm', 'token_embd_norm'],
  ['attention.self.query', 'attn_q'],
  ['attention.self.key', 'attn_k'],
  ['attention.self.value', 'attn_v'],
  ['attention.output.dense', 'attn_output'],
  ['attention.output.LayerNorm', 'attn_output_norm'],
  ['intermediate.dense', 'ffn_up'],
  ['output.dense', 'ffn_down'],
  ['output.LayerNorm', 'layer_output_norm'],
]);

const meanPooling = 1;
const tokenTypes = { normal: 1, control: 3 };

/** Turns the catalogue's BERT encoder, which is uncased and mean-pooled, into one GGUF file. */
export async function convertBert(
  folder: string,
  path: string,
  precision: Precision,
  scope: Scope,
): Promise<void> {
  const config = await readJson(folder, 'config.json', configSchema);
  const metadata = {
    'general.architecture': 'bert',
    'general.file_type': encodings[precision].fileType,
    'general.quantization_version': 2,
    'bert.block_count': config.num_hidden_layers,
    'bert.context_length': config.max_position_embeddings,
    'bert.embedding_length': config.hidden_size,
    'bert.feed_forward_length': config.intermediate_size,
    'bert.attention.head_count': config.num_attention_heads,
    'bert.attention.layer_norm_epsilon': { float: config.layer_norm_eps },
    'bert.attention.causal': false,
    'bert.pooling_type': meanPooling,
    'tokenizer.ggml.token_type_count': config.type_vocab_size,
    ...wordPieces((await readFile(join(folder, 'vocab.txt'), 'utf8')).trimEnd().split('\n')),
  };
  const stored = await readSafetensors(join(folder, 'model.safetensors'), (name) => Boolean(renamed(name)));
  const tensors = stored.map((tensor) => convertTensor(tensor, precision));
  await writeGguf(path, metadata, tensors, () => scope.signal.throwIfAborted());
}

/** WordPiece marks the pieces that go on with a word, and llama.cpp those that begin one. */
function wordPieces(pieces: readonly string[]): Metadata {
  const isControl = (piece: string): boolean => /^\[\w+\]$/.test(piece);
  const spelled = (piece: string): string => (piece.startsWith('##') ? piece.slice(2) : `▁${piece}`);
  return {
    'tokenizer.ggml.model': 'bert',
    'tokenizer.ggml.tokens': { strings: pieces.map((piece) => (isControl(piece) ? piece : spelled(piece))) },
    'tokenizer.ggml.token_type': {
      integers: pieces.map((piece) => tokenTypes[isControl(piece) ? 'control' : 'normal']),
    },
    'tokenizer.ggml.bos_token_id': pieces.indexOf('[CLS]'),
    'tokenizer.ggml.seperator_token_id': pieces.indexOf('[SEP]'), // llama.cpp spells it so.
    'tokenizer.ggml.unknown_token_id': pieces.indexOf('[UNK]'),
    'tokenizer.ggml.padding_token_id': pieces.indexOf('[PAD]'),
  };
}

function renamed(name: string): string | undefined {
  const [, layer, source = '', kind] = /^(?:encoder\.layer\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(name) ?? [];
  const module = moduleNames.get(source);
  return module && `${layer === undefined ? '' : `blk.${layer}.`}${module}.${kind}`;
}

function convertTensor({ name, shape, read }: StoredTensor, precision: Precision): Tensor {
  // llama.cpp adds these to its running values, and does that only with 32-bit floats.
  const added = shape.length === 1 || /position|token_type/.test(name);
  return {
    name: renamed(name) as string,
    shape,
    encoding: encodings[added ? 'f32' : precision],
    async *values() {
      yield await read(
        0,
        shape.reduce((a, b) => a * b),
      );
    },
  };
}
