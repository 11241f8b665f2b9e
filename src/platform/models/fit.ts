import { callText, type Message } from '../../core/message.js';
import type { ModelRequest } from '../../core/model.js';

const tokensPerMessage = 6;
const tokensPerCall = 16;
const tokensPerImage = 1600;
const shortestResult = 60;
/** Cut to less, a task would be answered as nonsense. It is better to try it, and to overflow if it must. */
const shortestMessage = 500;

/**
 * Errs on the high side, since a prompt that is too long fails and a short one does not.
 * It can still be low on base64 and, with a small vocabulary, on other languages in Latin script.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let letters = 0;
  let previous = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const lower = code >= 97 && code <= 122;
    const upper = code >= 65 && code <= 90;
    if (upper && previous >= 97) letters = 0;
    letters = lower || upper ? letters + 1 : 0;
    if (letters === 1) tokens += 1;
    else if (letters > 1) tokens += laterLetterTokens(letters, upper);
    else if (code === 32) tokens += previous === 32 ? 0.25 : 0;
    else if (code >= 48 && code <= 57) tokens += previous === 32 ? 2 : 1;
    else tokens += code < 0x800 ? 1 : 2;
    previous = code;
  }
  return Math.ceil(tokens);
}

/** The prompt alone, with its tools and schema. Add `maxTokens` before comparing with a context size. */
export function requestTokens(request: Pick<ModelRequest, 'messages' | 'tools' | 'schema'>): number {
  const described = [...(request.tools ?? []), ...(request.schema ? [request.schema] : [])];
  return total(request.messages) + sum(described.map((part) => estimateTokens(JSON.stringify(part))));
}

/** Keeps the head and the tail, where results and errors say the most, and marks the cut. */
export function clip(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const keeping = (characters: number): string => {
    const head = text.slice(0, Math.ceil(characters * 0.65)).replace(/[\ud800-\udbff]$/, '');
    const tail = text.slice(text.length - Math.floor(characters * 0.35)).replace(/^[\udc00-\udfff]/, '');
    return `${head} [cut] ${tail}`;
  };
  const fits = (characters: number): boolean => estimateTokens(keeping(characters)) <= tokens;
  return fits(0) ? keeping(largest(0, Math.min(text.length - 1, Math.floor(tokens * 8)), fits)) : '';
}

/** Providers refuse a whole call for half of a character, which text that was cut elsewhere may end in. */
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\ufffd');

/**
 * Fits a growing conversation. It shortens old tool results, longest first, then drops the oldest turns,
 * and only then shortens what is left. All that comes before the first reply stays, and so does the
 * latest turn. Calls, images and short messages are never altered, so those can leave it over the limit.
 */
export function fitMessages(messages: readonly Message[], tokens: number): Message[] {
  if (total(messages) <= tokens) return [...messages];
  // A turn is a reply and all that answers it, so no call is parted from its result.
  const turns = messages.flatMap((message, at) => (message.role === 'assistant' ? [at] : []));
  const [first = messages.length] = turns;
  const latest = new Set(messages.slice(turns.at(-1) ?? 0));
  const isResult = (message: Message): boolean => message.role === 'tool';
  const isOldResult = (message: Message): boolean => isResult(message) && !latest.has(message);
  const least = messages.map((message) => sizer(message, isOldResult)(shortestResult));
  const opening = sum(least.slice(0, first));
  const from = turns.find((at) => opening + sum(least.slice(at)) <= tokens) ?? turns.at(-1) ?? first;
  let kept = [...messages.slice(0, first), ...messages.slice(from)];
  kept = shorten(kept, tokens, isOldResult, shortestResult);
  kept = shorten(kept, tokens, isResult, shortestResult);
  return shorten(kept, tokens, () => true, shortestMessage);
}

/** Adds to the last message where it is the user's, since some chat templates want the roles to alternate. */
export function withNote(messages: readonly Message[], note: string): Message[] {
  const last = messages.at(-1);
  return last?.role === 'user'
    ? [...messages.slice(0, -1), { ...last, text: `${last.text}\n\n${note}` }]
    : [...messages, { role: 'user', text: note }];
}

/** The largest whole number in the range that fits, or `low` when none does. */
export function largest(low: number, high: number, fits: (value: number) => boolean): number {
  if (low >= high) return low;
  const middle = Math.ceil((low + high) / 2);
  return fits(middle) ? largest(middle, high, fits) : largest(low, middle - 1, fits);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

type Choice = (message: Message) => boolean;

/** One cap for all chosen messages, so that the longest give way first. */
function shorten(messages: Message[], tokens: number, chosen: Choice, floor: number): Message[] {
  const sizers = messages.map((message) => sizer(message, chosen));
  const cap = largest(floor, Math.floor(tokens), (cap) => sum(sizers.map((size) => size(cap))) <= tokens);
  return messages.map((message) => {
    const text = chosen(message) ? clip(message.text, cap) : message.text;
    return text === message.text ? message : { ...message, text };
  });
}

/** A message's size under any cap, from one pass over its text. */
function sizer(message: Message, chosen: Choice): (cap: number) => number {
  const text = estimateTokens(message.text);
  const calls = (message.calls ?? []).map((call) => tokensPerCall + estimateTokens(callText(call)));
  const rest = tokensPerMessage + sum(calls) + (message.images?.length ?? 0) * tokensPerImage;
  return chosen(message) ? (cap) => rest + Math.min(text, cap) : () => rest + text;
}

function total(messages: readonly Message[]): number {
  return sum(messages.map((message) => sizer(message, () => false)(0)));
}

/** What a letter adds when it is not the first of its word. */
function laterLetterTokens(position: number, isUpper: boolean): number {
  if (isUpper || position > 12) return 0.7;
  return position > 4 ? 0.25 : 0;
}
