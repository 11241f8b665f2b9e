import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../../../core/errors.js';
import { readText } from '../../../files/text-file.js';
import { readJson } from './folder.js';
import type { Metadata } from './gguf.js';

const splitterSchema = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
});
const processorSchema = z.object({
  single: z.array(z.object({ SpecialToken: z.unknown().optional() })).optional(),
});
const tokenizerSchema = z.object({
  added_tokens: z
    .array(z.object({ id: z.int().nonnegative(), content: z.string(), special: z.boolean() }))
    .default([]),
  pre_tokenizer: splitterSchema.extend({ pretokenizers: z.array(splitterSchema).optional() }).nullish(),
  post_processor: processorSchema.extend({ processors: z.array(processorSchema).optional() }).nullish(),
  model: z.object({
    type: z.literal('BPE'),
    byte_fallback: z.boolean().optional(),
    vocab: z.record(z.string(), z.int().nonnegative()),
    merges: z.array(
      z.union([z.string(), z.tuple([z.string(), z.string()]).transform((pair) => pair.join(' '))]),
    ),
  }),
});
type Tokenizer = z.infer<typeof tokenizerSchema>;

const tokenSchema = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();
const settingsSchema = z.object({
  bos_token: tokenSchema,
  eos_token: tokenSchema,
  unk_token: tokenSchema,
  pad_token: tokenSchema,
  add_bos_token: z.boolean().nullish(),
  chat_template: z
    .union([
      z.string(),
      z
        .array(z.object({ name: z.string(), template: z.string() }))
        .transform((all) => all.find(({ name }) => name === 'default')?.template),
    ])
    .nullish(),
});

const tokenTypes = { normal: 1, control: 3, userDefined: 4, unused: 5 };

/** The `tokenizer.*` keys for a byte-level BPE tokenizer, padded to the model's `size` tokens. */
export async function tokenizerMetadata(folder: string, size: number): Promise<Metadata> {
  const tokenizer = await readJson(folder, 'tokenizer.json', tokenizerSchema);
  const settings = await readJson(folder, 'tokenizer_config.json', settingsSchema);
  const splitter = splitterName(tokenizer);
  if (!splitter) {
    throw new UsageError(
      `Cannot convert the tokenizer in ${folder}: it is not of the SmolLM, Llama 3 or GPT-2 kind. Use a GGUF file of this model.`,
    );
  }
  const { tokens, types } = vocabulary(tokenizer, size);
  if (tokens.length > size)
    throw new UsageError(
      `The tokenizer in ${folder} has more tokens than config.json's vocab_size. Use the files of one model.`,
    );
  const id = (token?: string | null): number | undefined =>
    token && tokens.includes(token) ? tokens.indexOf(token) : undefined;
  const processors = tokenizer.post_processor?.processors ?? [tokenizer.post_processor];
  return {
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': splitter,
    'tokenizer.ggml.tokens': { strings: tokens },
    'tokenizer.ggml.token_type': { integers: types },
    'tokenizer.ggml.merges': { strings: tokenizer.model.merges },
    'tokenizer.ggml.bos_token_id': id(settings.bos_token),
    'tokenizer.ggml.eos_token_id': id(settings.eos_token),
    'tokenizer.ggml.unknown_token_id': id(settings.unk_token),
    'tokenizer.ggml.padding_token_id': id(settings.pad_token),
    'tokenizer.ggml.add_bos_token':
      settings.add_bos_token ?? processors.some((step) => step?.single?.[0]?.SpecialToken),
    'tokenizer.ggml.add_space_prefix': false,
    'tokenizer.chat_template': existsSync(join(folder, 'chat_template.jinja'))
      ? (await readText(join(folder, 'chat_template.jinja'))).replaceAll('\r\n', '\n')
      : (settings.chat_template ?? undefined),
  };
}

function vocabulary({ model, added_tokens }: Tokenizer, size: number): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => tokenTypes.unused);
  for (const [token, id] of Object.entries(model.vocab)) {
    tokens[id] = token;
    types[id] = tokenTypes.normal;
  }
  for (const { id, content, special } of added_tokens) {
    tokens[id] = content;
    types[id] = special || /^<\|.*\|>$/.test(content) ? tokenTypes.control : tokenTypes.userDefined;
  }
  return { tokens, types };
}

const llama3Words = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp has each way of splitting text into words built in, under a name. A wrong one fails silently. */
function splitterName({ pre_tokenizer: splitter, model }: Tokenizer): string | undefined {
  if (!splitter || model.byte_fallback) return undefined;
  const steps = (splitter.pretokenizers ?? [splitter]).map((step) => step.pattern?.Regex ?? step.type);
  return new Map([
    ['ByteLevel', 'gpt-2'],
    ['Digits ByteLevel', 'smollm'],
    [`${llama3Words} ByteLevel`, 'llama-bpe'],
  ]).get(steps.join(' '));
}
