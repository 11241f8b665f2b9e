import { messageOf, UnrepeatError, UsageError } from '../../../core/errors.js';
import { untilAborted } from '../../../core/scope.js';
import type { Encoder } from '../embedding/encoder.js';
import type { EmbeddingContext, LlamaModel } from './binding.js';
import { defaultEmbedder } from './catalogue.js';
import { engineSettings } from './index.js';
import { onDemand } from './on-demand.js';
import { allowedCores } from './threads.js';
import { findWeights } from './weights.js';

type Embed = (text: string, turn: number) => Promise<readonly number[]>;

/** What sentence-transformers reads of a text with MiniLM, less its first and last token. */
const tokensRead = 254;
const contextSize = 512;
/** Each holds one of the four threads that Node also needs for files and host names. */
const mostContexts = 3;

const embedFor = onDemand<Embed>();

/** Runs in this process, off the main thread. `name` is the catalogue's embedder or a GGUF file. */
export function localEncoder(name: string = defaultEmbedder): Encoder {
  const weights = findWeights(name);
  if (weights.embeds === false) {
    throw new UsageError(
      `${name} cannot be used as an embedder. Use local, or name a GGUF file of an embedding model.`,
    );
  }
  const contexts = Math.min(mostContexts, engineSettings().threads ?? allowedCores());
  return {
    name: `local:${weights.name}`,
    // Far more than is read, so that the model's own tokenizer makes the cut.
    tokensPerText: 8 * tokensRead,
    textsPerCall: 32,
    async encode(texts, scope) {
      const opened = embedFor(weights, { contexts }, scope, (model) => open(model, contexts));
      const vectors = opened
        .then((embed) => Promise.all(texts.map(embed)))
        .catch((error) => {
          if (error instanceof UnrepeatError) throw error;
          const advice = 'Check that it is an embedding model.';
          throw new UnrepeatError(
            `llama.cpp could not embed with ${weights.path} (${messageOf(error)}). ${advice}`,
            { cause: error },
          );
        });
      return { vectors: await untilAborted(vectors, scope.signal) };
    },
  };
}

/** One thread to a text: none spins while it waits for another, and a text always gives the same bits. */
async function open(model: LlamaModel, count: number): Promise<Embed> {
  const contexts: EmbeddingContext[] = [];
  while (contexts.length < count) {
    contexts.push(await model.createEmbeddingContext({ contextSize, batchSize: contextSize, threads: 1 }));
  }
  return async (text, turn) => {
    const tokens = model.tokenize(text, false).slice(0, tokensRead);
    // A text of only marks or control characters has no token, and would get no vector.
    const read = tokens.length > 0 ? tokens : model.tokenize('.', false);
    return (await (contexts[turn % count] as EmbeddingContext).getEmbeddingFor(read)).vector;
  };
}
