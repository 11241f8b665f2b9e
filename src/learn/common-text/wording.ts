import { split } from './split.js';
import { leftOut, type Token } from './token.js';

/** The text without its private tokens, or nothing where too few of its words would be left to say anything. */
export function commonWording(text: string, hidden: readonly Token[]): string | undefined {
  const isWord = ({ kind }: Token): boolean => kind === 'word' || kind === 'code' || kind === 'unknown';
  const rest = leftOut(text, hidden);
  const kept = split(rest).filter(isWord).length;
  return kept >= 2 * hidden.filter(isWord).length && (kept > 0 || hidden.length === 0) ? rest : undefined;
}
