import { estimateTokens } from '../../../platform/models/fit.js';

const passageTokens = 200;
/** After a sentence, after a word, and anywhere: each is used only where the one before leaves too much. */
const breaks = [/(?<=[.!?]\s|[。！？])/u, /(?<=\s)/u, /(?:)/u];

/** A text's paragraphs. A long one is cut into passages, so that whichever matches can be shown whole. */
export function passagesOf(text: string): string[] {
  return text
    .replace(/\r\n?/g, '\n')
    .split(/\n\s*\n/)
    .flatMap((paragraph) => cut(paragraph, breaks))
    .map((passage) => passage.trim())
    .filter(Boolean);
}

function cut(text: string, [at, ...finer]: readonly RegExp[]): string[] {
  if (!at || estimateTokens(text) <= passageTokens) return [text];
  const passages: string[] = [];
  let room = 0;
  for (const piece of text.split(at).flatMap((part) => cut(part, finer))) {
    const tokens = estimateTokens(piece);
    if (tokens > room) {
      passages.push('');
      room = passageTokens;
    }
    passages.push((passages.pop() ?? '') + piece);
    room -= tokens;
  }
  return passages;
}
