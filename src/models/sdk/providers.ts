import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import { UsageError } from '../../core/errors.js';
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

/** Their models differ, but current ones have at least this much, and a longer prompt is rarely worth its cost. */
export const hostedContextSize = 128_000;
export const unknownContextSize = 32_768;
/** Ollama's own default on most machines. */
export const ollamaContextSize = 4096;

export const openai: Provider = (id, { apiKey }) => {
  const key = requiredKey(`openai:${id}`, apiKey, 'OPENAI_API_KEY');
  const baseURL = address(setting('OPENAI_BASE_URL') ?? 'https://api.openai.com/v1');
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
  const baseURL = versioned(setting('ANTHROPIC_BASE_URL') ?? 'https://api.anthropic.com', 'v1');
  return {
    ...hosted(key, baseURL),
    open: async () =>
      (await import('@ai-sdk/anthropic')).createAnthropic({ apiKey: key.value, baseURL, fetch: direct })(id),
  };
};

export const google: Provider = (id, { apiKey }) => {
  const key = requiredKey(`google:${id}`, apiKey, 'GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY');
  const baseURL = versioned(
    setting('GOOGLE_GEMINI_BASE_URL') ?? 'https://generativelanguage.googleapis.com',
    'v1beta',
  );
  const client = async () =>
    (await import('@ai-sdk/google')).createGoogleGenerativeAI({ apiKey: key.value, baseURL, fetch: direct });
  return {
    ...hosted(key, baseURL),
    open: async () => (await client())(id),
    openEmbedding: async () => (await client()).embeddingModel(id),
  };
};

export const ollama: Provider = (id, { baseUrl, apiKey }) => {
  const baseURL = versioned(baseUrl || ollamaUrl(setting('OLLAMA_HOST') ?? ''), 'v1');
  return {
    ...server('ollama', id, baseURL, apiKey),
    contextSize: ollamaContextSize,
    fixes: {
      missing: `Run: ollama pull ${id}`,
      unreachable: `Start it with "ollama serve", or check that it is at ${baseURL}.`,
    },
  };
};

/** Ollama lets every part be left out. The variable also tells its server where to listen, which may be everywhere. */
function ollamaUrl(given: string): string {
  if (given.includes('://')) return given;
  const [, host = '', port = ':11434', path = ''] = /^([^/]*?)(:\d+)?(\/.*)?$/.exec(given) ?? [];
  return `http://${['', '0.0.0.0', '[::]'].includes(host) ? '127.0.0.1' : host}${port}${path}`;
}

export const compatible: Provider = (id, { baseUrl, apiKey }) => {
  if (!baseUrl) {
    throw new UsageError(
      `compatible:${id} needs its server's address, such as --base-url http://localhost:8080/v1.`,
    );
  }
  const baseURL = address(baseUrl).replace(/\/(?:chat\/completions|embeddings)$/, '');
  const checkUrl = `Check that the server is at ${baseURL}; a base URL usually ends in /v1.`;
  return {
    ...server('compatible', id, baseURL, apiKey || setting('UNREPEAT_API_KEY')),
    contextSize: unknownContextSize,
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
const direct: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'manual' });

function setting(variable: string): string | undefined {
  return process.env[variable]?.trim() || undefined;
}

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
  throw new UsageError('The API key holds a line break or a character that no key has. Copy it again.');
}

/** The text is not quoted back, since a wrong one may hold a secret. */
function address(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new UsageError('A base URL starts with http:// or https://, as in http://localhost:8080/v1.');
  }
  if (url.username || url.password || url.search) {
    throw new UsageError('A base URL can hold no password and no query. Give a key in UNREPEAT_API_KEY.');
  }
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

/** These providers' own clients take an address without the version, and the AI SDK takes one with it. */
function versioned(text: string, version: string): string {
  const url = address(text);
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}
