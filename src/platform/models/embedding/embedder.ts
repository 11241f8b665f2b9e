import { ContextOverflow, Outage } from '../../../core/errors.js';
import type { Embedder } from '../../../core/model.js';
import type { Scope } from '../../../core/scope.js';
import { clip, wellFormed } from '../fit.js';
import { type Encoder, unitVectors } from './encoder.js';

/** Below this, an overflow is not the fault of a text's length. */
const fewestTokens = 64;

/** Takes any number of texts of any length, and reports progress when they need more than one call. */
export function embedderOf(encoder: Encoder): Embedder {
  const { name, textsPerCall } = encoder;
  return {
    name,
    async embed(texts, scope) {
      const vectors: Float32Array[] = [];
      while (vectors.length < texts.length) {
        scope.signal.throwIfAborted();
        const batch = texts.slice(vectors.length, vectors.length + textsPerCall);
        vectors.push(...(await fitting(encoder, batch, encoder.tokensPerText, scope)));
        if (texts.length > textsPerCall) {
          scope.emit({ type: 'progress', label: 'Embedding', done: vectors.length, total: texts.length });
        }
      }
      if (vectors.every(({ length }) => length === vectors[0]?.length)) return vectors;
      throw new Outage('rejected', `${name} gave vectors of different lengths. Check that it is one model.`);
    },
  };
}

/** Tokens are only estimated, and a server's limit only assumed, so an overflow halves the room. */
async function fitting(
  encoder: Encoder,
  texts: readonly string[],
  tokens: number,
  scope: Scope,
): Promise<Float32Array[]> {
  try {
    return await unitVectors(
      encoder,
      texts.map((text) => sendable(text, tokens)),
      scope,
    );
  } catch (error) {
    if (!(error instanceof ContextOverflow) || tokens / 2 < fewestTokens) throw error;
    return fitting(encoder, texts, tokens / 2, scope);
  }
}

/** Providers refuse a whole call for one blank text. */
function sendable(text: string, tokens: number): string {
  return wellFormed(clip(text, tokens)).trim() || '(empty)';
}
