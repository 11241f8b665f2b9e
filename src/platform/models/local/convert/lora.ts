import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../../core/errors.js';
import { readJson } from './folder.js';
import { type Tensor, writeGguf } from './gguf.js';
import { convertTensor } from './llama.js';
import { convertible } from './llama-config.js';
import { encodings } from './precision.js';
import { readSafetensors } from './safetensors.js';

/** The architectures whose layers have Llama's names. llama.cpp reorders rows for all but Qwen. */
const baseSchema = z.object({
  model_type: z.enum([...convertible, 'qwen2', 'qwen3']),
  hidden_size: z.int(),
  num_attention_heads: z.int(),
  head_dim: z.int().nullish(),
});

export const adaptable: readonly string[] = baseSchema.shape.model_type.options;

/** Turns PEFT's files in `folder` into a GGUF adapter. `base` names the base model's config in that folder. */
export async function convertLora(folder: string, base: string, path: string): Promise<void> {
  const { model_type, hidden_size, num_attention_heads, head_dim } = await readJson(folder, base, baseSchema);
  const { lora_alpha } = await readJson(folder, 'adapter_config.json', z.object({ lora_alpha: z.number() }));
  const heads = model_type.startsWith('qwen')
    ? {}
    : { head_dim: head_dim ?? hidden_size / num_attention_heads };

  const tensors = (await readSafetensors(join(folder, 'adapter_model.safetensors'))).map((stored): Tensor => {
    const [, module, half] = /^base_model\.model\.(.+)\.lora_([AB])\.weight$/.exec(stored.name) ?? [];
    if (!half)
      throw new UsageError(
        `${stored.name} in ${folder} is no part of a plain LoRA adapter. Train on a Llama, SmolLM3, Qwen2 or Qwen3 base.`,
      );
    // The rows of B are the rows of the weight that it changes.
    const tensor = convertTensor({ ...stored, name: `${module}.weight` }, half === 'B' ? heads : {}, 'f16');
    return { ...tensor, name: `${tensor.name}.lora_${half.toLowerCase()}`, encoding: encodings.f32 };
  });
  const metadata = {
    'general.architecture': model_type,
    'general.type': 'adapter',
    'adapter.type': 'lora',
    'adapter.lora.alpha': { float: lora_alpha },
  };
  await writeGguf(path, metadata, tensors);
}
