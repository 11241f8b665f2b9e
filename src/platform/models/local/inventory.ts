import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { unescape as decoded } from 'node:querystring';
import { UsageError } from '../../../core/errors.js';
import { bytesAt, cachePath } from '../../files/cache.js';
import { catalogue } from './catalogue.js';
import { findWeights, splitPrecision } from './weights.js';

export interface ListedModel {
  name: string;
  /** `partial` is a download or a conversion that has yet to be finished. */
  state: 'ready' | 'partial' | 'missing';
  bytesOnDisk: number;
  /** These three are known only for the catalogue. */
  downloadBytes?: number;
  summary?: string;
  use?: 'model' | 'embedder';
}

/** The catalogue, and then whatever else is in the cache. Touches no network. */
export async function listLocalModels(): Promise<ListedModel[]> {
  const known = catalogue.map(async ({ name, summary, files, embeds }) => ({
    ...(await describe(name, existsSync(findWeights(name).path))),
    downloadBytes: files.reduce((sum, { bytes = 0 }) => sum + bytes, 0),
    summary,
    use: embeds ? ('embedder' as const) : ('model' as const),
  }));
  const others = (await cachedFolders())
    .filter((folder) => !catalogue.some(({ name }) => name === folder))
    .map(async (folder) => {
      const files = await readdir(cachePath('models', folder), { recursive: true });
      return describe(
        folder,
        files.some((file) => /\.gguf$/i.test(file)),
      );
    });
  return Promise.all([...known, ...others]);
}

/**
 * Removes a model from the cache, or one conversion of it when the name ends in a precision, or `engine`.
 * Returns the bytes freed. The user's own files are never touched.
 */
export async function removeLocalModel(name: string): Promise<number> {
  const path = await cachedAt(name);
  if (!path || !existsSync(path)) {
    throw new UsageError(
      `The cache holds nothing for ${JSON.stringify(name)}. "unrepeat models" lists what it holds.`,
    );
  }
  const bytes = await bytesAt(path);
  await rm(path, { recursive: true, force: true });
  return bytes;
}

async function cachedAt(name: string): Promise<string | undefined> {
  if (name === 'engine') return cachePath('engine');
  const listed = (await cachedFolders()).find((folder) => decoded(folder) === name);
  if (listed) return cachePath('models', listed);
  const { folder, path } = findWeights(name);
  return folder && splitPrecision(name.trim()).precision ? path : folder;
}

async function cachedFolders(): Promise<string[]> {
  const entries = await readdir(cachePath('models'), { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .sort();
}

async function describe(folder: string, ready: boolean): Promise<ListedModel> {
  const bytesOnDisk = await bytesAt(cachePath('models', folder));
  const unready = bytesOnDisk > 0 ? 'partial' : 'missing';
  return { name: decoded(folder), state: ready ? 'ready' : unready, bytesOnDisk };
}
