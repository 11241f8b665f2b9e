import { UsageError } from '../../../core/errors.js';
import { providerIn } from '../destination.js';
import { localEncoder } from '../local/encoder.js';
import type { ModelOptions } from '../named.js';
import { patient } from '../patient.js';
import { sdkEncoder } from '../sdk/encoder.js';
import { compatible, google, ollama, openai } from '../sdk/providers.js';
import { behind, type Encoder } from './encoder.js';

export type EmbedderOptions = Omit<ModelOptions, 'contextSize'>;

/** Google takes 2,048 tokens a text and 100 texts a call; OpenAI takes 300,000 tokens a call. */
export const hostedLimits = { tokensPerText: 2000, textsPerCall: 96 };
/** Many open models read 512 tokens, and some servers take 32 texts. */
export const unknownLimits = { tokensPerText: 500, textsPerCall: 32 };

const providers = new Map(Object.entries({ openai, google, ollama, compatible }));

export function namedEncoder(
  spec: string,
  { baseUrl, apiKey, timeoutMs, patience }: EmbedderOptions,
): Encoder {
  const family = providerIn(spec);
  const id = /:(.*)/.exec(spec)?.[1]?.trim() || undefined;
  if (family === 'local') return localEncoder(id);
  const provider = providers.get(family);
  if (!provider || !id) {
    const choices = [...providers.keys()].map((name) => `${name}:NAME`).join(', ');
    throw new UsageError(`${JSON.stringify(spec)} is not a known embedder. Use ${choices} or local.`);
  }
  if (!((timeoutMs ?? 1) > 0)) throw new UsageError(`timeoutMs must be above 0, not ${timeoutMs}.`);
  const hosted = provider === openai || provider === google;
  if (hosted && baseUrl) {
    throw new UsageError(`${family}:${id} does not use a base URL. For that server, name compatible:${id}.`);
  }
  const { key, fixes, openEmbedding: open } = provider(id, { baseUrl, apiKey });
  const limits = hosted ? hostedLimits : unknownLimits;
  const encoder = sdkEncoder({ name: `${family}:${id}`, key, fixes, timeoutMs, open, ...limits });
  return behind(encoder, (model) => patient(model, patience));
}
