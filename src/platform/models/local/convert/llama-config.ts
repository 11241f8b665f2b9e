import { z } from 'zod';
import { readJson } from './folder.js';
import type { Metadata } from './gguf.js';

export const convertible = ['llama', 'smollm3'] as const;

const count = z.int().positive();
const ropeSchema = z.union(
  [
    z.object({ rope_type: z.literal('default'), rope_theta: z.number().optional() }),
    z.object({
      rope_type: z.literal('llama3'),
      rope_theta: z.number().optional(),
      factor: z.number(),
      low_freq_factor: z.number(),
      high_freq_factor: z.number(),
      original_max_position_embeddings: count,
    }),
  ],
  'only plain and Llama 3 positions can be converted',
);

/** SmolLM3 is Llama with no positions in some layers. llama.cpp has their places built in. */
const everyFourth = 'only a model whose every fourth layer has no positions can be converted';

const configSchema = z
  .object({
    model_type: z.enum(convertible, 'only the Llama and SmolLM3 architectures can be converted'),
    hidden_act: z.literal('silu').optional(),
    vocab_size: count.max(2_000_000),
    hidden_size: count,
    intermediate_size: count,
    num_hidden_layers: count.max(1_000),
    num_attention_heads: count,
    num_key_value_heads: count.nullish(),
    head_dim: count.nullish(),
    max_position_embeddings: count,
    rms_norm_eps: z.number(),
    rope_theta: z.number().default(10_000),
    rope_scaling: ropeSchema.nullish(),
    rope_parameters: ropeSchema.nullish(),
    no_rope_layer_interval: z.literal(4, everyFourth).optional(),
    no_rope_layers: z
      .array(z.number())
      .refine((rotates) => rotates.every((flag, layer) => flag === Number(layer % 4 < 3)), everyFourth)
      .nullish(),
  })
  .transform(({ rope_parameters, rope_scaling, ...config }) => ({
    ...config,
    num_key_value_heads: config.num_key_value_heads ?? config.num_attention_heads,
    head_dim: config.head_dim ?? config.hidden_size / config.num_attention_heads,
    rope_theta: rope_parameters?.rope_theta ?? config.rope_theta,
    rope: rope_parameters ?? rope_scaling,
  }));

export type LlamaConfig = z.infer<typeof configSchema>;

export function readLlamaConfig(folder: string): Promise<LlamaConfig> {
  return readJson(folder, 'config.json', configSchema);
}

export function llamaMetadata(config: LlamaConfig): Metadata {
  const kind = config.model_type;
  return {
    'general.architecture': kind,
    [`${kind}.vocab_size`]: config.vocab_size,
    [`${kind}.block_count`]: config.num_hidden_layers,
    [`${kind}.context_length`]: config.max_position_embeddings,
    [`${kind}.embedding_length`]: config.hidden_size,
    [`${kind}.feed_forward_length`]: config.intermediate_size,
    [`${kind}.attention.head_count`]: config.num_attention_heads,
    [`${kind}.attention.head_count_kv`]: config.num_key_value_heads,
    [`${kind}.attention.key_length`]: config.head_dim,
    [`${kind}.attention.value_length`]: config.head_dim,
    [`${kind}.attention.layer_norm_rms_epsilon`]: { float: config.rms_norm_eps },
    [`${kind}.rope.dimension_count`]: config.head_dim,
    [`${kind}.rope.freq_base`]: { float: config.rope_theta },
  };
}

/** Llama 3.1 slows its long waves by `factor`, leaves the short ones, and blends those in between. */
export function ropeFactors({ rope, rope_theta, head_dim }: LlamaConfig): Float32Array | undefined {
  if (rope?.rope_type !== 'llama3') return undefined;
  return Float32Array.from({ length: head_dim / 2 }, (_, pair) => {
    const turns =
      rope.original_max_position_embeddings / (2 * Math.PI * rope_theta ** ((2 * pair) / head_dim));
    const blend = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const kept = Math.min(1, Math.max(0, blend));
    return 1 / ((1 - kept) / rope.factor + kept);
  });
}
