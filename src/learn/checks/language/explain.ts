import { clipped } from '../../../core/text.js';
import type { Evaluation, Expression } from './evaluation.js';
import { itemsOf, valueFor } from './loops.js';
import { Failure, preview } from './values.js';

const longestName = 160;

/** The values that made a condition come out as it did, as short texts. */
export function explain(expression: Expression, evaluation: Evaluation): string[] {
  const { form, parts, settledBy, binds = 0 } = expression;
  const [first, second, third] = parts as [Expression, Expression, Expression];
  if (form === 'not') return explain(first, evaluation);
  if (form === 'logic') {
    const settling = parts.find((part) => part.evaluate(evaluation) === settledBy);
    return (settling ? [settling] : parts).flatMap((part) => explain(part, evaluation));
  }
  if (form === 'choice') {
    const taken = first.evaluate(evaluation) ? second : third;
    return [...explain(first, evaluation), ...explain(taken, evaluation)];
  }
  if (form === 'bind') {
    evaluation.locals[binds] = first.evaluate(evaluation);
    return explain(second, evaluation);
  }
  if (form === 'quantifier') return explainQuantifier(expression, evaluation);
  if (form) return stated(expression, evaluation);
  const operands = parts.flatMap((part) => stated(part, evaluation));
  const isComparison = parts.length === 2 && !expression.text().endsWith(')');
  return isComparison ? operands : [...stated(expression, evaluation), ...operands];
}

/** The item that settled it. Where none did, the values that the items were compared with. */
function explainQuantifier(expression: Expression, evaluation: Evaluation): string[] {
  const { parts, settledBy, binds = 0 } = expression;
  const [range, body] = parts as [Expression, Expression];
  const items = itemsOf(range, evaluation);
  if (items instanceof Failure) return [];
  const isSettled = items.some((item) => valueFor(item, binds, body, evaluation) === settledBy);
  if (isSettled) return explain(body, evaluation);
  const outer = outerVariables(body, binds).flatMap((variable) => stated(variable, evaluation));
  const count = settledBy ? 'none' : 'all';
  return [`${count} of ${nameOf(range)} have ${nameOf(body)}`, ...outer];
}

function outerVariables(expression: Expression, slot: number): Expression[] {
  if (expression.form === 'variable' && expression.reads.every((read) => read < slot)) return [expression];
  return expression.parts.flatMap((part) => outerVariables(part, slot));
}

const nameOf = (expression: Expression): string => clipped(expression.text(), longestName);

function stated(expression: Expression, evaluation: Evaluation): string[] {
  if (expression.isConstant) return [];
  const value = expression.evaluate(evaluation);
  return value instanceof Failure ? [] : [`${nameOf(expression)} is ${preview(value)}`];
}
