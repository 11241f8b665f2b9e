import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../../../core/errors.js';
import { readText } from '../../../files/text-file.js';

export const shardIndex = 'model.safetensors.index.json';

export async function readJson<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T> {
  const path = join(folder, name);
  if (!existsSync(path))
    throw new UsageError(`${path} is missing. Name a whole model folder, or a GGUF file.`);
  const text = await readText(path);
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue ? `${issue.path.join('.') || 'top level'}: ${issue.message}` : messageOf(error);
    throw new UsageError(`Cannot convert ${path} (${reason}). Use a GGUF file of this model.`);
  }
}

/** The names of the safetensors files that make up the model. */
export async function shardsOf(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, shardIndex))) {
    const names = (await readdir(folder)).filter((name) => /^model.*\.safetensors$/i.test(name)).sort();
    if (names.length === 0)
      throw new UsageError(`${folder} has no model.safetensors. Name a whole model folder, or a GGUF file.`);
    return names;
  }
  const fileName = z
    .string()
    .regex(/^[\w.-]+\.safetensors$/, 'expected the name of a file in the same folder');
  const index = await readJson(folder, shardIndex, z.object({ weight_map: z.record(z.string(), fileName) }));
  return [...new Set(Object.values(index.weight_map))].sort();
}
