import { UsageError } from '../../core/errors.js';
import type { LessonCheck } from '../../core/lesson.js';
import { compileNode } from './language/compile-node.js';
import type { Expression } from './language/evaluation.js';
import { parse } from './language/syntax.js';

export interface CompiledCheck extends LessonCheck {
  expression: Expression;
}

const longest = 4000;

/** Throws a `UsageError` that points out the mistake. */
export function compileCheck({ tool, stopWhen }: LessonCheck): CompiledCheck {
  if (stopWhen.length > longest)
    throw new UsageError(`A check may have up to ${longest} characters. Split this one.`);
  const names = { hasTool: tool !== undefined, locals: [], compile: compileNode };
  return { tool, stopWhen, expression: compileNode(parse(stopWhen), names) };
}

/** Why it does not compile, if it does not. */
export function mistakeIn(check: LessonCheck): string | undefined {
  try {
    compileCheck(check);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}
