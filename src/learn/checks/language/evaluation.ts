import type { Facts } from '../facts.js';
import type { Budget } from './budget.js';
import type { Outcome } from './values.js';

/** The state of one run of one check. */
export interface Evaluation {
  facts: Facts;
  budget: Budget;
  /** The variables that macros bind, outermost first. */
  locals: Outcome[];
}

export type Evaluate = (evaluation: Evaluation) => Outcome;

/** A part of a check, ready to run. */
export interface Expression {
  evaluate: Evaluate;
  /** As it is written, near enough. */
  text(): string;
  /** The expressions that it is made of. */
  parts: readonly Expression[];
  /** How many expressions it holds, itself included. */
  size: number;
  /** The places in `locals` that it reads and does not bind itself. */
  reads: readonly number[];
  /** It reads no variable. */
  isConstant: boolean;
  /** What `explain` needs to know of it. */
  form?: 'logic' | 'not' | 'choice' | 'variable' | 'has' | 'bind' | 'quantifier' | 'loop';
  /** For `logic` and `quantifier`: the value of one part, or for one item, that settles the whole. */
  settledBy?: boolean;
  /** The name of the field that it takes from its first part, where that is written out. */
  field?: string;
  /** The place in `locals` that it binds. */
  binds?: number;
}
