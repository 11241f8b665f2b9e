import type { RequestCondition } from '../../../../core/lesson.js';
import { mentions } from '../../../../core/text.js';

export type Value = string | number | boolean;

/** The right value of an argument in one task. */
export interface Use {
  request: string;
  right: Value;
  /** What the agent gave instead, where it was wrong. */
  wrong?: Value;
}

/** How the right value follows from the user's words. */
export interface ValueRule {
  /** An instruction about the argument of this name, as a sentence. */
  says(argument: string): string;
  holds(use: Use): boolean;
  triggers?: readonly string[];
  /** Any other text of the runs that it says. */
  excerpts?: readonly string[];
  /** Set where it changes the value only in requests that recall can tell by their one number. */
  only?: { condition: RequestCondition; direction(argument: string): string };
  /** Set where it only puts this text before a number. */
  prefix?: string;
  /** Set where some requests need no change, and only one with these words does. */
  cues?: readonly string[];
  /** Set where a value can be seen to break it. It gives that test of a value, in the language of checks. */
  isBroken?(value: string): string;
  /** The words, layouts and numbers that it states. */
  constants?: readonly string[];
  /** Set where an argument can have only one rule of this sort, however it is worded. */
  sort?: string;
}

/** Guesses freely. Every guess is then tested on all the uses, and the best that fits is kept. */
export type Proposer = (uses: readonly Use[]) => Iterable<ValueRule>;

/** One value fits any rule. It takes two to tell a constant from a detail of the task. */
export function varied(uses: readonly Use[], holds: ValueRule['holds'], count = 2): boolean {
  return new Set(uses.filter(holds).map(({ right }) => right)).size >= count;
}

/** The user wrote the value the tool's way already, which speaks against no rule for rewriting it. */
export const isReady = ({ request, right }: Use): boolean =>
  typeof right === 'string' && request.includes(right) && mentions(request, right);
