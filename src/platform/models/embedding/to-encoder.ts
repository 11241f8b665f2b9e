import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import { UsageError } from '../../../core/errors.js';
import { fingerprint } from '../../../core/json.js';
import type { Embedder } from '../../../core/model.js';
import { patient } from '../patient.js';
import { sdkEncoder } from '../sdk/encoder.js';
import { behind, type Encoder } from './encoder.js';
import { hostedLimits, namedEncoder, unknownLimits } from './named.js';

/** An embedding model of AI SDK 6 (`v3`) or 7 (`v4`), known by its shape. */
interface SdkEmbeddingModel {
  readonly specificationVersion: 'v3' | 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly maxEmbeddingsPerCall?: unknown;
  doEmbed(options: never): PromiseLike<unknown>;
}

type Vectors = readonly ArrayLike<number>[];

/** A vector for each text, in order. Its name and source tell it from another, so what it calls must not change. */
type EmbeddingFunction = (
  texts: string[],
  options: { signal: AbortSignal },
) => Vectors | PromiseLike<Vectors>;

/** A string is `provider:name` or `local`, as on the command line. */
export type EmbedderLike = Embedder | SdkEmbeddingModel | EmbeddingFunction | string;

export function toEncoder(like: EmbedderLike): Encoder {
  if (typeof like === 'string') return namedEncoder(like, {});
  if (typeof like === 'function') {
    return {
      ...unknownLimits,
      name: `function:${like.name}#${fingerprint(String(like), 10)}`,
      encode: async (texts, { signal }) => ({ vectors: await like([...texts], { signal }) }),
    };
  }
  if (typeof like === 'object' && like !== null) {
    if ('doEmbed' in like) return fromSdk(like);
    if ('embed' in like) {
      // Short lists, so that it shows no progress of its own. It cuts a text further if it must.
      const limits = { ...hostedLimits, textsPerCall: unknownLimits.textsPerCall };
      return {
        ...limits,
        name: like.name,
        encode: async (texts, scope) => ({ vectors: await like.embed(texts, scope) }),
      };
    }
  }
  throw new UsageError(
    "An embedder must be a name such as 'local', an AI SDK model such as openai.embeddingModel('text-embedding-3-small'), or a function from texts to vectors.",
  );
}

function fromSdk(model: SdkEmbeddingModel): Encoder {
  const { specificationVersion, provider, modelId, maxEmbeddingsPerCall: most } = model;
  if (!['v3', 'v4'].includes(specificationVersion)) {
    throw new UsageError(
      `${modelId} follows specification ${specificationVersion}. Use a provider package for AI SDK 6 or 7.`,
    );
  }
  const [family = ''] = provider.split('.');
  const limits = ['openai', 'azure', 'google'].includes(family) ? hostedLimits : unknownLimits;

  const encoder = sdkEncoder({
    ...limits,
    name: `${family}:${modelId}`,
    textsPerCall: Math.min(limits.textsPerCall, textsAllowed(most)),
    open: () => model as EmbeddingModelV3,
  });
  return behind(encoder, patient);
}

function textsAllowed(most: unknown): number {
  if (most === undefined) return Infinity;
  // A limit that is only promised cannot be waited for here, and 1 is within any.
  return typeof most === 'number' ? Math.max(1, most) : 1;
}
