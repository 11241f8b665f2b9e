import { existsSync } from 'node:fs';
import { Outage } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { cachePath } from '../../files/cache.js';
import { formatBytes } from '../../files/download.js';
import type { LlamaModel } from './binding.js';
import { loadWeights } from './engine.js';
import { engineDownloadBytes, engineInstalled, installEngine } from './install.js';
import type { Weights } from './weights.js';

type Opener<T> = (
  weights: Weights,
  settings: object,
  scope: Scope,
  open: (model: LlamaModel) => Promise<T>,
) => Promise<T>;

/** Fetches, loads and opens once for all callers with the same weights and settings. A failure is not kept. */
export function onDemand<T>(): Opener<T> {
  const opened = new Map<string, { result: Promise<T>; startedUnder: AbortSignal }>();
  return async function opener(weights, settings, scope, open): Promise<T> {
    const key = JSON.stringify([weights.name, settings]);
    const start = async (): Promise<T> => {
      await fetchAll(weights, scope);
      return open(await loadWeights(weights.name, weights.path));
    };
    const shared = opened.get(key) ?? { result: start(), startedUnder: scope.signal };
    opened.set(key, shared);
    try {
      return await shared.result;
    } catch (error) {
      if (opened.get(key) === shared) opened.delete(key);
      // The caller who began the download gave up, and this one has not.
      if (shared.startedUnder.aborted && !scope.signal.aborted) return opener(weights, settings, scope, open);
      throw error;
    }
  };
}

export async function stillToDownload(weights: Weights, scope: Scope): Promise<number> {
  return (engineInstalled() ? 0 : engineDownloadBytes) + (await weights.missingBytes(scope));
}

export async function fetchAll(weights: Weights, scope: Scope): Promise<void> {
  if (engineInstalled() && existsSync(weights.path)) return;
  try {
    const bytes = await stillToDownload(weights, scope);
    if (bytes > 0) {
      scope.emit({
        type: 'notice',
        message: `Downloading ${formatBytes(bytes)} for ${weights.name}, once, into ${cachePath()}`,
      });
    }
    await installEngine(scope);
    await weights.fetch(scope);
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    const instead = weights.embeds
      ? '--embedder none, --embedder ollama:NAME or a hosted one such as --embedder openai:NAME'
      : '--model local:FILE.gguf, --model ollama:NAME or a hosted model such as --model openai:NAME';
    const advice = `Run this again to resume, or set HF_ENDPOINT to a mirror (HF_TOKEN for a gated model). Without a download, use ${instead}.`;
    // The download has done its own retrying, so callers must not wait and try again.
    throw new Outage('rejected', `${error.message} ${advice}`, { cause: error });
  }
}
