import { unique } from '../../core/lists.js';
import type { Embedder } from '../../core/model.js';
import type { Scope } from '../../core/scope.js';
import { wordVector } from './word-vector.js';

/**
 * A vector of length 1 for each text, from the embedder or else from its words alone.
 * Equal texts are embedded once and share one vector, so change none of them.
 */
export async function vectorsOf(
  texts: readonly string[],
  scope: Scope,
  embedder?: Embedder,
): Promise<Float32Array[]> {
  const distinct = unique(texts);
  const vectors =
    embedder && texts.length > 0 ? await embedder.embed(distinct, scope) : distinct.map(wordVector);
  const byText = new Map(distinct.map((text, at) => [text, vectors[at]]));
  return texts.map((text) => byText.get(text) as Float32Array);
}
