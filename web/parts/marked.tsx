import { createContext, type ReactNode, use } from 'react';
import { matchesIn } from '../../src/browse/words.js';

/** The terms of the search that led here. */
export const Sought = createContext<readonly string[]>([]);

const mostMarks = 200;

/** Text, with the words that were searched for highlighted. */
export function Marked({ text }: { text: string }): ReactNode {
  const pieces: ReactNode[] = [];
  let from = 0;
  for (const { start, end } of matchesIn(text, use(Sought))) {
    pieces.push(text.slice(from, start), <mark key={start}>{text.slice(start, end)}</mark>);
    from = end;
    if (pieces.length >= 2 * mostMarks) break;
  }
  return from === 0 ? text : [...pieces, text.slice(from)];
}
