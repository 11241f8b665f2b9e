import type { Budget } from './budget.js';
import { Duration, Failure, isList, isMap, kindOf, type Outcome, Timestamp, type Value } from './values.js';

export type Operator = (left: Value, right: Value, budget: Budget) => Outcome;

const mismatch = (sign: string, left: Value, right: Value): Failure =>
  new Failure(`"${sign}" cannot take a ${kindOf(left)} and a ${kindOf(right)}`);

/** Without the error of binary fractions, so that 0.1 + 0.2 is 0.3. */
export function tidy(number: number): number | Failure {
  if (Number.isInteger(number)) return number;
  return Number.isFinite(number) ? Number(number.toPrecision(15)) : new Failure('the result is no number');
}

/** A difference is exact to the digits of its larger side, and no further. */
export function added(left: number, right: number): number | Failure {
  const sum = left + right;
  if (Number.isInteger(sum) || !Number.isFinite(sum)) return tidy(sum);
  const wholeDigits = Math.ceil(Math.log10(Math.max(Math.abs(left), Math.abs(right))));
  return Number(sum.toFixed(Math.min(100, Math.max(0, 15 - wholeDigits))));
}

export function isEqual(left: Value, right: Value, budget: Budget): boolean {
  if (typeof left === 'string') {
    budget.spendOnText(typeof right === 'string' && left.length === right.length ? left.length : 0);
    return left === right;
  }
  budget.spend(1);
  if (typeof left !== 'object' || left === null) return (left ?? null) === (right ?? null);
  if (kindOf(left) !== kindOf(right)) return false;
  if (isList(left) && isList(right))
    return left.length === right.length && left.every((item, at) => isEqual(item, right[at], budget));
  if (!isMap(left) || !isMap(right)) return (left as Duration).ms === (right as Duration).ms;
  const keys = Object.keys(left);
  const others = Object.keys(right);
  budget.spend(keys.length + others.length);
  return (
    keys.length === others.length &&
    keys.every((key) => Object.hasOwn(right, key) && isEqual(left[key], right[key], budget))
  );
}

/** Negative where the left comes first. */
export function compared(left: Value, right: Value, budget: Budget): number | undefined {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  if (typeof left === 'string' && typeof right === 'string') {
    budget.spendOnText(Math.min(left.length, right.length));
    return left < right ? -1 : Number(left > right);
  }
  if (left instanceof Timestamp && right instanceof Timestamp) return left.ms - right.ms;
  return left instanceof Duration && right instanceof Duration ? left.ms - right.ms : undefined;
}

const ordering =
  (sign: string, holds: (difference: number) => boolean): Operator =>
  (left, right, budget) => {
    const difference = compared(left, right, budget);
    return difference === undefined ? mismatch(sign, left, right) : holds(difference);
  };

const arithmetic =
  (sign: string, work: (left: number, right: number) => number): Operator =>
  (left, right) =>
    typeof left === 'number' && typeof right === 'number'
      ? tidy(work(left, right))
      : mismatch(sign, left, right);

const plus: Operator = (left, right, budget) => {
  if (typeof left === 'number' && typeof right === 'number') return added(left, right);
  if (typeof left === 'string' && typeof right === 'string') {
    budget.spendOnText(left.length + right.length);
    return left + right;
  }
  if (isList(left) && isList(right)) {
    budget.spend(left.length + right.length);
    return left.concat(right);
  }
  if (left instanceof Duration && right instanceof Duration) return new Duration(left.ms + right.ms);
  if (left instanceof Timestamp && right instanceof Duration) return new Timestamp(left.ms + right.ms);
  if (left instanceof Duration && right instanceof Timestamp) return new Timestamp(left.ms + right.ms);
  return mismatch('+', left, right);
};

const minus: Operator = (left, right) => {
  if (typeof left === 'number' && typeof right === 'number') return added(left, -right);
  if (left instanceof Timestamp && right instanceof Timestamp) return new Duration(left.ms - right.ms);
  if (left instanceof Timestamp && right instanceof Duration) return new Timestamp(left.ms - right.ms);
  if (left instanceof Duration && right instanceof Duration) return new Duration(left.ms - right.ms);
  return mismatch('-', left, right);
};

export const isIn: Operator = (part, whole, budget) => {
  if (isList(whole)) return whole.some((item) => isEqual(part, item, budget));
  if (typeof part === 'string' && typeof whole === 'string') {
    budget.spendOnSearch(whole, part);
    return whole.includes(part);
  }
  const isKey = typeof part === 'string' || typeof part === 'number';
  return isKey && isMap(whole) ? Object.hasOwn(whole, part) : mismatch('in', part, whole);
};

export const operators = {
  '==': isEqual,
  '!=': (left, right, budget) => !isEqual(left, right, budget),
  '<': ordering('<', (difference) => difference < 0),
  '<=': ordering('<=', (difference) => difference <= 0),
  '>': ordering('>', (difference) => difference > 0),
  '>=': ordering('>=', (difference) => difference >= 0),
  '+': plus,
  '-': minus,
  '*': arithmetic('*', (left, right) => left * right),
  '/': arithmetic('/', (left, right) => left / right),
  '%': arithmetic('%', (left, right) => left % right),
  in: isIn,
} satisfies Record<string, Operator>;

/** A field of a map or an item of a list. Nothing that a value inherits can be reached. */
export function partOf(whole: Value, key: Value): Value {
  if (isList(whole)) return typeof key === 'number' ? whole[key] : undefined;
  const isKey = typeof key === 'string' || typeof key === 'number';
  return isKey && isMap(whole) && Object.hasOwn(whole, key) ? whole[key] : undefined;
}
