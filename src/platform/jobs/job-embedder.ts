import type { Job } from '../../core/job.js';
import type { Embedder } from '../../core/model.js';
import { capped } from '../models/capped.js';
import { providerIn } from '../models/destination.js';
import { embedderOf } from '../models/embedding/embedder.js';
import { behind, type Encoder } from '../models/embedding/encoder.js';
import { namedEncoder } from '../models/embedding/named.js';
import { remembered } from '../models/embedding/remembered.js';
import { type EmbedderLike, toEncoder } from '../models/embedding/to-encoder.js';
import { priceOf } from '../models/price.js';
import { reported } from '../models/reported.js';
import type { ModelSettings } from './job-models.js';

export interface EmbedderSettings extends ModelSettings {
  /** Left out or `none`, texts are compared by their words alone. */
  embedder?: EmbedderLike;
}

/** The job's embedder, if it has one. No text is embedded twice, and any but a local one is held to the caps. */
export function jobEmbedder(job: Job, settings: EmbedderSettings): Embedder | undefined {
  const pace = job.pace(`embedder ${embedderIdentity(settings)}`, settings.rateLimit);
  const encoder = encoderIn({ ...settings, patience: { ...settings.patience, pace } });
  if (!encoder) return undefined;
  const { maxTokens, maxCost, prices } = settings;
  const price = priceOf(encoder.name, prices);
  const cap = capped(job.ledger, { maxTokens, maxCost }, job.journal);
  const accounted = encoder.name.startsWith('local:')
    ? encoder
    : behind(encoder, (model) => reported(cap(model, 'embedder', price), 'embedder', price));
  return embedderOf(remembered(accounted, job.journal));
}

/** What makes two jobs the same as far as the embedder goes. Throws for a bad name or a missing key. */
export function embedderIdentity(settings: EmbedderSettings): string | undefined {
  return encoderIn(settings)?.name;
}

function encoderIn(settings: EmbedderSettings): Encoder | undefined {
  const { embedder = 'none', baseUrl, apiKey, timeoutMs, patience } = settings;
  if (typeof embedder !== 'string') return toEncoder(embedder);
  const provider = providerIn(embedder);
  if (provider === 'none') return undefined;
  // Beside a base URL the key is that server's. Otherwise it may be meant for a model of another provider.
  const others = [
    settings.model,
    settings.actorModel,
    settings.evaluatorModel,
    settings.reflectorModel,
    settings.userModel,
  ].filter((model) => typeof model === 'string' && !['none', 'local', provider].includes(providerIn(model)));
  const ours = baseUrl ? ['compatible', 'ollama'].includes(provider) : others.length === 0;
  return namedEncoder(embedder, { timeoutMs, patience, ...(ours && { baseUrl, apiKey }) });
}
