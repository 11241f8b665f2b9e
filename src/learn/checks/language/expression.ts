import type { ASTNode } from '@marcbachmann/cel-js';
import { unique } from '../../../core/lists.js';
import type { Evaluate, Evaluation, Expression } from './evaluation.js';
import { textOf } from './syntax.js';
import { Failure, type Value } from './values.js';

/** The names that an expression may use, and the way to compile its parts. */
export interface Names {
  /** Whether the check has a tool, and so `args` in place of `reply`. */
  hasTool: boolean;
  /** Those that macros have bound, outermost first. */
  locals: readonly string[];
  compile(node: ASTNode, names: Names): Expression;
}

export function expressionOf(
  node: ASTNode,
  parts: readonly Expression[],
  evaluate: Evaluate,
  more: Partial<Expression> = {},
): Expression {
  let text: string | undefined;
  return {
    evaluate,
    text: () => (text ??= textOf(node)),
    parts,
    size: parts.reduce((size, part) => size + part.size, 1),
    reads: unique(parts.flatMap((part) => part.reads)).filter((slot) => slot !== more.binds),
    isConstant: parts.every((part) => part.isConstant),
    ...more,
  };
}

/** All of their values, or the first failure. */
export function valuesOf(parts: readonly Expression[], evaluation: Evaluation): Value[] | Failure {
  const values: Value[] = [];
  for (const part of parts) {
    const value = part.evaluate(evaluation);
    if (value instanceof Failure) return value;
    values.push(value);
  }
  return values;
}
