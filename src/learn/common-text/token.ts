/**
 * - `filler` says nothing of anyone: a function word, a letter, a month, a number under 100.
 * - `word` is an English word or a short number. It is common where several users have it.
 * - `code` is a few capitals, such as `INV` or `W2`, or the domain of an address.
 * - `unknown` is a word that the lexicon lacks. It may be a name, or a word of another language.
 * - `name`, `date` and `identifier` are never common, however often they occur.
 */
export type TokenKind = 'filler' | 'word' | 'code' | 'unknown' | 'name' | 'date' | 'identifier';

/** A word, a number or an address in a text. */
export interface Token {
  text: string;
  /** Where it starts in the text. */
  at: number;
  /** Equal for two spellings that differ only in letter case or width. */
  key: string;
  kind: TokenKind;
}

export const endOf = ({ at, text }: Token): number => at + text.length;

export const isIdentifying = ({ kind }: Token): boolean =>
  kind === 'name' || kind === 'date' || kind === 'identifier';

/** The text with some of its tokens, given in order, changed. */
export function replaced(text: string, tokens: readonly Token[], replace: (token: Token) => string): string {
  let result = '';
  let from = 0;
  for (const token of tokens) {
    result += text.slice(from, token.at) + replace(token);
    from = endOf(token);
  }
  return result + text.slice(from);
}

/** The text with one `…` for each stretch of these tokens. */
export const leftOut = (text: string, tokens: readonly Token[]): string =>
  replaced(text, tokens, () => '…').replace(/…(?:[\s,._/'’-]*…)+/g, '…');

export const keysOf = (tokens: readonly Token[]): Set<string> => new Set(tokens.map(({ key }) => key));

/** JSON in which an escaped line break does not run into the next word. */
export const jsonText = (value: unknown): string => JSON.stringify(value).replace(/\\[nrt]/g, '\n');

/** Only the letters and digits. */
export const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
