import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import { isObject } from '../../../core/json.js';
import { mapStrings } from '../../../core/map-strings.js';
import type { Message } from '../../../core/message.js';
import { wellFormed } from '../fit.js';

/** A reply's `echo`: what its provider attached to each part. No other provider is shown it. */
export interface Echo {
  provider: string;
  reasoning: { text: string; options?: SharedV3ProviderOptions }[];
  text?: SharedV3ProviderOptions;
  calls: Record<string, SharedV3ProviderOptions | undefined>;
}

interface Target {
  provider: string;
  specificationVersion: string;
}

/** Some providers refuse a message with nothing in it. */
const empty = '(empty)';

/** Anthropic caches a prompt only up to such a mark. Other providers find a shared opening by themselves. */
const cacheMark = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** One system message at the front, and the results of a turn together: the form that every provider takes. */
export function toPrompt(given: readonly Message[], target: Target): LanguageModelV3Message[] {
  const marksCache = target.provider.includes('anthropic');
  const messages = mapStrings(marksCache ? given : withOpeningJoined(given), wellFormed);
  const prompt: LanguageModelV3Message[] = [];
  let resultImages: string[] = [];
  for (const [at, message] of messages.entries()) {
    const last = prompt.at(-1);
    if (message.role === 'system' && (!last || last.role === 'system')) {
      if (message.text)
        prompt[0] = { role: 'system', content: last ? `${last.content}\n\n${message.text}` : message.text };
    } else if (message.role === 'assistant') {
      prompt.push(assistantMessage(message, target));
    } else if (message.result) {
      const { callId: toolCallId, name: toolName, error } = message.result;
      const output = { type: error ? 'error-text' : 'text', value: message.text || empty } as const;
      const part = { type: 'tool-result', toolCallId, toolName, output } as const;
      if (last?.role === 'tool') last.content.push(part);
      else prompt.push({ role: 'tool', content: [part] });
      // Few providers take an image inside a result, and none takes a message between two results.
      resultImages.push(...(message.images ?? []));
      if (resultImages.length > 0 && !messages[at + 1]?.result) {
        prompt.push(userMessage({ text: 'Images from the results above:', images: resultImages }, target));
        resultImages = [];
      }
    } else prompt.push(userMessage(message, target));
    const added = prompt.at(-1);
    if (marksCache && added && (message.cacheable || added.role === 'system'))
      added.providerOptions = cacheMark;
  }
  return prompt;
}

/** An opening is a message of its own only for the cache's sake, and some chat templates want the roles to alternate. */
function withOpeningJoined(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.cacheable && last.role === 'user' && message.role === 'user') {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      joined[joined.length - 1] = { ...message, text: `${last.text}\n\n${message.text}`, images };
    } else joined.push(message);
  }
  return joined;
}

/** Some servers refuse to be sent the reasoning that they wrote. */
export function withoutEchoedReasoning(message: Message): Message {
  return isObject(message.echo) ? { ...message, echo: { ...message.echo, reasoning: [] } } : message;
}

function userMessage(
  { text, images = [] }: Pick<Message, 'text' | 'images'>,
  target: Target,
): LanguageModelV3Message {
  const words =
    text.trim() || images.length === 0 ? [{ type: 'text', text: text.trim() ? text : empty } as const] : [];
  return { role: 'user', content: [...words, ...images.map((url) => imagePart(url, target))] };
}

function assistantMessage(message: Message, target: Target): LanguageModelV3Message {
  const ours = isObject(message.echo) && message.echo.provider === target.provider;
  const echo = ours ? (message.echo as unknown as Echo) : undefined;
  const reasoning = (echo?.reasoning ?? []).map(
    ({ text, options }) => ({ type: 'reasoning', text, providerOptions: options }) as const,
  );
  const calls = (message.calls ?? []).map((call) => ({
    type: 'tool-call' as const,
    toolCallId: call.id,
    toolName: call.name,
    // Providers refuse a history in which arguments are not an object, even if their own model wrote it.
    input: isObject(call.arguments) ? call.arguments : {},
    providerOptions: signed(echo?.calls[call.id]),
  }));
  const placeholder = calls.length > 0 ? '' : empty;
  const text = message.text.trim() ? message.text : placeholder;
  const words = text ? [{ type: 'text', text, providerOptions: echo?.text } as const] : [];
  return { role: 'assistant', content: [...reasoning, ...words, ...calls] };
}

/** The SDK's compatible provider files Gemini's signature under its own name, but looks for it under `google`. */
function signed(options?: SharedV3ProviderOptions): SharedV3ProviderOptions | undefined {
  const google = Object.values(options ?? {}).find(({ thoughtSignature }) => thoughtSignature);
  return google ? { google, ...options } : options;
}

function imagePart(url: string, target: Target): LanguageModelV3FilePart {
  const [header, type, base64] = /^data:([^;,]*)[^,]*?(;base64)?,/.exec(url) ?? [];
  const payload = url.slice(header?.length);
  const encoded = (): string =>
    base64 ? payload : Buffer.from(decodeURIComponent(payload)).toString('base64');
  const data = header ? encoded() : new URL(url);
  const mediaType = type || `image/${/\.(png|gif|webp)(?:[?#]|$)/i.exec(url)?.[1]?.toLowerCase() ?? 'jpeg'}`;
  if (target.specificationVersion === 'v3') return { type: 'file', mediaType, data };
  // For all that we send, this tag is the one difference between SDK 6 and SDK 7.
  const tagged = data instanceof URL ? { type: 'url', url: data } : { type: 'data', data };
  return { type: 'file', mediaType, data: tagged as never };
}
