import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import { UsageError } from '../../../core/errors.js';
import { outboundFetch } from '../../network/outbound.js';
import { addresses, setting } from './addresses.js';
import type { Connection } from './connection.js';

type Access = Omit<Connection, 'name'>;

interface EmbeddingAccess extends Access {
  /** The same id as an embedding model. */
  openEmbedding(): Promise<EmbeddingModelV3>;
}

/** Reads the environment at once, and leaves the import of the provider's package to the first request. */
type Provider<Result = EmbeddingAccess> = (
  id: string,
  options: { baseUrl?: string; apiKey?: string },
) => Result;

/** For a provider's model that is not in the table. Current ones have at least this much. */
export const hostedContextSize = 128_000;
export const unknownContextSize = 32_768;
/** Ollama's own default on most machines. */
export const ollamaContextSize = 4096;

export const openai: Provider = (id, { apiKey }) => {
  const key = requiredKey(`openai:${id}`, apiKey, 'OPENAI_API_KEY');
  const baseURL = addresses.openai();
  const client = async () =>
    (await import('@ai-sdk/openai')).createOpenAI({ apiKey: key.value, baseURL, fetch: direct });
  return {
    ...hosted(key, baseURL),
    openEmbedding: async () => (await client()).embeddingModel(id),
    async open(quirks) {
      const provider = await client();
      // Chat completions take a seed and stop sequences, but a few models are not served there.
      return quirks.has('responses-api') ? provider.responses(id) : provider.chat(id);
    },
  };
};

export const anthropic: Provider<Access> = (id, { apiKey }) => {
  const key = requiredKey(`anthropic:${id}`, apiKey, 'ANTHROPIC_API_KEY');
  const baseURL = addresses.anthropic();
  return {
    ...hosted(key, baseURL),
    open: async () =>
      (await import('@ai-sdk/anthropic')).createAnthropic({ apiKey: key.value, baseURL, fetch: direct })(id),
  };
};

export const google: Provider = (id, { apiKey }) => {
  const key = requiredKey(`google:${id}`, apiKey, 'GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY');
  const baseURL = addresses.google();
  const client = async () =>
    (await import('@ai-sdk/google')).createGoogleGenerativeAI({ apiKey: key.value, baseURL, fetch: direct });
  return {
    ...hosted(key, baseURL),
    open: async () => (await client())(id),
    openEmbedding: async () => (await client()).embeddingModel(id),
  };
};

export const ollama: Provider = (id, { baseUrl, apiKey }) => {
  const baseURL = addresses.ollama(baseUrl);
  return {
    ...server('ollama', id, baseURL, apiKey),
    contextSize: ollamaContextSize,
    effort: 'always',
    // Ollama would use 1, whatever the model's own setting. Greedy thinking tends to loop.
    temperatures: { plain: 0, thinking: 0.6 },
    fixes: {
      missing: `Run: ollama pull ${id}`,
      unreachable: `Start it with "ollama serve", or check that it is at ${baseURL}.`,
    },
  };
};

export const compatible: Provider = (id, { baseUrl, apiKey }) => {
  if (!baseUrl) {
    throw new UsageError(
      `compatible:${id} needs its server's address, such as --base-url http://localhost:8080/v1.`,
    );
  }
  const baseURL = addresses.compatible(baseUrl);
  const checkUrl = `Check that the server is at ${baseURL}; a base URL usually ends in /v1.`;
  return {
    ...server('compatible', id, baseURL, apiKey || setting('UNREPEAT_API_KEY')),
    contextSize: unknownContextSize,
    effort: 'for-thinkers',
    fixes: {
      key: 'Put its key in UNREPEAT_API_KEY.',
      missing: `Check the model's name. ${checkUrl}`,
      unreachable: checkUrl,
    },
  };
};

function server(
  name: string,
  id: string,
  baseURL: string,
  apiKey?: string,
): Pick<EmbeddingAccess, 'key' | 'open' | 'openEmbedding'> {
  const key = apiKey ? cleanKey(apiKey) : undefined;
  const options = { name, baseURL, apiKey: key, fetch: direct, supportsStructuredOutputs: true };
  const client = async () => (await import('@ai-sdk/openai-compatible')).createOpenAICompatible(options);
  return {
    key,
    open: async () => (await client())(id),
    openEmbedding: async () => (await client()).embeddingModel(id),
  };
}

function hosted(key: { value: string; from: string }, baseURL: string): Omit<Connection, 'name' | 'open'> {
  const fixes = { key: `Check ${key.from}.`, unreachable: `Check the connection to ${baseURL}.` };
  return { contextSize: hostedContextSize, key: key.value, fixes };
}

/** A redirect would carry the prompt, and a key in any header but Authorization, to another host. */
const direct: typeof fetch = (url, init) => outboundFetch(url, { ...init, redirect: 'manual' });

function requiredKey(
  model: string,
  given: string | undefined,
  ...variables: string[]
): { value: string; from: string } {
  if (given) return { value: cleanKey(given), from: 'the apiKey option' };
  const from = variables.find(setting);
  if (!from) throw new UsageError(`${model} needs a key. Set ${variables.join(' or ')}.`);
  return { value: cleanKey(setting(from) ?? ''), from };
}

function cleanKey(key: string): string {
  if (/^[ -~]+$/.test(key.trim())) return key.trim();
  throw new UsageError('The API key holds a line break or another invalid character. Copy it again.');
}
