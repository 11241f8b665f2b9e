import { UsageError } from '../../../core/errors.js';

/** The base URL that each provider's requests go to. Only the last two take the one that the caller gives. */
export const addresses = {
  openai: (): string => checked(setting('OPENAI_BASE_URL') ?? 'https://api.openai.com/v1'),
  anthropic: (): string => versioned(setting('ANTHROPIC_BASE_URL') ?? 'https://api.anthropic.com', 'v1'),
  google: (): string =>
    versioned(setting('GOOGLE_GEMINI_BASE_URL') ?? 'https://generativelanguage.googleapis.com', 'v1beta'),
  ollama: (baseUrl?: string): string => versioned(baseUrl || ollamaUrl(setting('OLLAMA_HOST') ?? ''), 'v1'),
  compatible: (baseUrl = ''): string => checked(baseUrl).replace(/\/(?:chat\/completions|embeddings)$/, ''),
};

export function setting(variable: string): string | undefined {
  return process.env[variable]?.trim() || undefined;
}

/** Ollama lets every part be left out. The variable also tells its server where to listen, which may be everywhere. */
function ollamaUrl(given: string): string {
  if (given.includes('://')) return given;
  const [, host = '', port = ':11434', path = ''] = /^([^/]*?)(:\d+)?(\/.*)?$/.exec(given) ?? [];
  return `http://${['', '0.0.0.0', '[::]'].includes(host) ? '127.0.0.1' : host}${port}${path}`;
}

/** The text is not quoted back, since a wrong one may hold a secret. */
function checked(text: string): string {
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
  const url = checked(text);
  return /\/v\d\w*$/.test(url) ? url : `${url}/${version}`;
}
