import type { Evaluate, Evaluation, Expression } from './evaluation.js';
import { Failure, isList, isMap, kindOf, type Outcome, type Value } from './values.js';

/** `range.macro(name, ...bodies)`, with the name at this place in `locals`. */
export interface Loop {
  range: Expression;
  slot: number;
  bodies: readonly [Expression, ...Expression[]];
}

/** A list's items, or a map's keys. */
export function itemsOf(range: Expression, evaluation: Evaluation): readonly Value[] | Failure {
  const value = range.evaluate(evaluation);
  if (value instanceof Failure || isList(value)) return value;
  if (!isMap(value)) return new Failure(`${range.text()} is a ${kindOf(value)}, and no list`);
  const keys = Object.keys(value);
  evaluation.budget.spend(keys.length * 4);
  return keys;
}

export function asCondition(value: Outcome, expression: Expression): boolean | Failure {
  if (typeof value === 'boolean' || value instanceof Failure) return value;
  return new Failure(`${expression.text()} is a ${kindOf(value)}, and not true or false`);
}

export function valueFor(item: Value, slot: number, body: Expression, evaluation: Evaluation): Outcome {
  evaluation.budget.spend(body.size);
  evaluation.locals[slot] = item;
  return body.evaluate(evaluation);
}

/** One item that settles it outweighs those that cannot be judged. */
const quantifier =
  (settledBy: boolean) =>
  ({ range, slot, bodies: [body] }: Loop): Evaluate =>
  (evaluation) => {
    const items = itemsOf(range, evaluation);
    if (items instanceof Failure) return items;
    let failure: Failure | undefined;
    for (const item of items) {
      const holds = asCondition(valueFor(item, slot, body, evaluation), body);
      if (holds === settledBy) return settledBy;
      if (holds instanceof Failure) failure ??= holds;
    }
    return failure ?? !settledBy;
  };

function collect({ range, slot }: Loop, test?: Expression, transform?: Expression): Evaluate {
  return (evaluation) => {
    const items = itemsOf(range, evaluation);
    if (items instanceof Failure) return items;
    const results: Value[] = [];
    for (const item of items) {
      const isKept = !test || asCondition(valueFor(item, slot, test, evaluation), test);
      if (isKept instanceof Failure) return isKept;
      if (!isKept) continue;
      const result = transform ? valueFor(item, slot, transform, evaluation) : item;
      if (result instanceof Failure) return result;
      results.push(result);
    }
    return results;
  };
}

const filter = (loop: Loop): Evaluate => collect(loop, loop.bodies[0]);

function map(loop: Loop): Evaluate {
  const [first, second] = loop.bodies;
  return second ? collect(loop, first, second) : collect(loop, undefined, first);
}

function existsOne(loop: Loop): Evaluate {
  const kept = filter(loop);
  return (evaluation) => {
    const items = kept(evaluation);
    return isList(items) ? items.length === 1 : items;
  };
}

export const loops: ReadonlyMap<string, (loop: Loop) => Evaluate> = new Map(
  Object.entries({ exists: quantifier(true), all: quantifier(false), exists_one: existsOne, filter, map }),
);
