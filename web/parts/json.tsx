import type { ReactNode } from 'react';
import { Marked } from './marked.js';

/** Past this, colour would cost more than it gives. */
const mostColoured = 20_000;

/** Dims the keys, so that the values stand out. The text need not be whole or valid. */
export function JsonText({ text }: { text: string }): ReactNode {
  if (text.length > mostColoured) return <Marked text={text} />;
  return text.split(/("[\w .-]{1,60}":)/).map((piece, at) =>
    at % 2 ? (
      <span key={at} className="key">
        <Marked text={piece} />
      </span>
    ) : (
      <Marked key={at} text={piece} />
    ),
  );
}

/** Moves only white space. Parsing and printing would change a long number, which may be the very mistake. */
export function indented(text: string): string {
  try {
    if (typeof JSON.parse(text) !== 'object') return text;
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${'  '.repeat(Math.min(depth, 20))}`;
  };
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]|\s+/g, (token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token.trim();
  });
}
