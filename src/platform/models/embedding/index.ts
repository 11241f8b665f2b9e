import type { Embedder } from '../../../core/model.js';
import { embedderOf } from './embedder.js';
import { type EmbedderOptions, namedEncoder } from './named.js';
import { type EmbedderLike, toEncoder } from './to-encoder.js';

export type { EmbedderLike };

/** The embedder for `provider:name` or `local`. A bad spec or a missing key throws now; nothing loads before the first text. */
export function namedEmbedder(spec: string, options: EmbedderOptions = {}): Embedder {
  return embedderOf(namedEncoder(spec, options));
}

export function toEmbedder(like: EmbedderLike): Embedder {
  return embedderOf(toEncoder(like));
}
