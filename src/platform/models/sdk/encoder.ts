import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import { UnrepeatError } from '../../../core/errors.js';
import type { Encoder } from '../embedding/encoder.js';
import { inTime } from './deadline.js';
import { type Service, toError, toFailure } from './failure.js';

interface EmbeddingConnection extends Service, Pick<Encoder, 'tokensPerText' | 'textsPerCall'> {
  timeoutMs?: number;
  /** Called for each request, so that nothing is imported before the first. */
  open(): EmbeddingModelV3 | Promise<EmbeddingModelV3>;
}

/** An AI SDK embedding model as ours. It fails as a language model does, and repeats no request. */
export function sdkEncoder(connection: EmbeddingConnection): Encoder {
  const { name, tokensPerText, textsPerCall } = connection;
  return {
    name,
    tokensPerText,
    textsPerCall,
    async encode(texts, { signal }) {
      const model = await connection.open();
      try {
        const { embeddings, usage } = await inTime(connection, signal, (abortSignal) =>
          model.doEmbed({ values: [...texts], abortSignal }),
        );
        return { vectors: embeddings, tokens: usage?.tokens || undefined };
      } catch (error) {
        signal.throwIfAborted();
        throw error instanceof UnrepeatError ? error : toError(toFailure(error), connection);
      }
    },
  };
}
