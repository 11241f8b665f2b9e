import { erasedText } from './advice.js';
import { isPlain } from './plain-words.js';
import { partsOf, type Token, tokensIn } from './tokens.js';

interface Term {
  text: string;
  tokens: Token[];
}

export interface ErasedRun {
  texts: readonly string[];
  /** What its user wrote. */
  asked: readonly string[];
  user?: string;
  /** Equal for the trials of a task, and for the branches of a conversation. */
  task: string;
}

/** Among the runs that go, counted up to `several`. */
interface Spread {
  users: Set<string>;
  /** Users where they are known, and otherwise tasks. */
  cases: Set<string>;
  wasTyped: boolean;
}

/** What this many different users have is nobody's own. */
const several = 3;

/** A tool's result is often JSON, which may spell any character by its number. */
const unescaped = (text: string): string =>
  text.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/**
 * Finds the terms that lessons and the like share with the runs that go, and with none that stays. A term is
 * a word, a word that was cut short, or two neighbours, such as a name whose halves are both known from others.
 * Give it the quotations first, then the runs that go, then those that stay. It holds only the quotations' terms.
 */
export class OwnWords {
  readonly #quoted = new Set<string>();
  readonly #cutLengths = new Set<number>();
  readonly #own = new Map<string, Spread>();
  readonly #isCommon: (words: string) => boolean;

  constructor(isCommon: (words: string) => boolean = () => false) {
    this.#isCommon = isCommon;
  }

  get isEmpty(): boolean {
    return this.#own.size === 0;
  }

  addQuotation(text: string): void {
    for (const term of termsIn(text)) {
      this.#quoted.add(term.text);
      if (term.text.endsWith('…')) this.#cutLengths.add(term.text.length - 1);
    }
  }

  addErased({ texts, asked, user, task }: ErasedRun): void {
    if (this.#quoted.size === 0) return;
    const terms = (some: readonly string[]): Set<string> =>
      new Set(some.flatMap((text) => [...this.#quotable(text)].filter((term) => this.#quoted.has(term))));
    const typed = terms(asked);
    for (const term of terms(texts)) {
      const spread = this.#own.get(term) ?? { users: new Set(), cases: new Set(), wasTyped: false };
      if (user !== undefined && spread.users.size < several) spread.users.add(user);
      if (spread.cases.size < several) spread.cases.add(user ?? task);
      spread.wasTyped ||= typed.has(term);
      this.#own.set(term, spread);
    }
  }

  addKept(text: string): void {
    if (this.isEmpty) return;
    for (const term of this.#quotable(text)) this.#own.delete(term);
  }

  /** The text with one stand-in for each stretch of own words. */
  masked(text: string): string {
    return this.#masked(text, () => false);
  }

  /**
   * The same for what a lesson tells the agent. A lesson that works ends the runs that taught it, so it keeps a format
   * or a code that several of them met, that no user typed and that is not shaped like a name. A quoted error keeps none.
   */
  maskedAdvice(text: string): string {
    const parts = text.split(/(\berror\b[^"\n]{0,40}".*)/);
    const isTaught = ({ cases, wasTyped }: Spread, written: string): boolean =>
      cases.size >= several && !wasTyped && !/[A-Z][a-z]|\d{3}|[^ -~]/.test(written);
    return parts.map((part, at) => (at % 2 ? this.masked(part) : this.#masked(part, isTaught))).join('');
  }

  #masked(text: string, isSpared: (spread: Spread, written: string) => boolean): string {
    const found = termsIn(text).filter((term) => {
      const spread = this.#own.get(term.text);
      const written = text.slice(term.tokens[0]?.start, term.tokens.at(-1)?.end);
      return spread && spread.users.size < several && !isSpared(spread, written) && !this.#isCommon(written);
    });
    // Where one of two neighbours is an own word by itself, the pair says nothing of the other.
    const alone = new Set(found.flatMap(({ tokens }) => (tokens.length === 1 ? tokens : [])));
    const pairs = found.filter(({ tokens }) => !tokens.some((one) => alone.has(one) && isWord(tokens)));
    const tokens = [...new Set([...alone, ...pairs.flatMap(({ tokens }) => tokens)])];
    let result = '';
    let cursor = 0;
    for (const { start, end } of tokens.sort((a, b) => a.start - b.start)) {
      const between = text.slice(cursor, start);
      if (cursor === 0 || !/^[ .@_/-]?$/.test(between)) result += between + erasedText;
      cursor = end;
    }
    return result + text.slice(cursor);
  }

  *#quotable(given: string): Iterable<string> {
    for (const text of new Set([given, unescaped(given)])) {
      let previous = '';
      for (const { word, start, end } of tokensIn(text)) {
        yield word;
        yield `${previous} ${word}`;
        yield* partsOf(text.slice(start, end));
        for (const length of this.#cutLengths) if (length <= word.length) yield `${word.slice(0, length)}…`;
        previous = word;
      }
    }
  }
}

/** Pairs of numbers and single characters go whole, since their parts are common by chance. */
const isWord = (tokens: readonly Token[]): boolean => tokens.some(({ word }) => /^\p{L}{2,}$/u.test(word));

function termsIn(text: string): Term[] {
  const tokens = tokensIn(text).filter(({ word }) => !isPlain(word));
  return tokens.flatMap((token, at) => {
    const terms: Term[] = [];
    const { word, start, end } = token;
    const previous = tokens[at - 1];
    if ([...word].length > 1) terms.push({ text: word, tokens: [token] });
    if (word.length > 1 && text[end] === '…') terms.push({ text: `${word}…`, tokens: [token] });
    if (previous && start - previous.end <= 1)
      terms.push({ text: `${previous.word} ${word}`, tokens: [previous, token] });
    return terms;
  });
}
