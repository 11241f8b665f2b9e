import { insist } from './database.js';

/** The value of numbers joined by `+ - * / // **` and brackets, as Python reads them. No code is run. */
export function valueOfExpression(expression: string): number {
  const tokens = expression.match(/\d+\.?\d*|\.\d+|\*\*|\/\/|\S/g) ?? [];
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[0] ?? '') ? tokens.shift() : undefined;

  function sum(): number {
    let value = product();
    for (let sign = take('+', '-'); sign; sign = take('+', '-'))
      value += sign === '+' ? product() : -product();
    return value;
  }
  function product(): number {
    let value = signed();
    for (let sign = take('*', '/', '//'); sign; sign = take('*', '/', '//')) {
      const factor = signed();
      if (sign === '*') value *= factor;
      else if (sign === '/') value /= factor;
      else value = Math.floor(value / factor);
    }
    return value;
  }
  function signed(): number {
    const sign = take('+', '-');
    if (sign) return sign === '-' ? -signed() : signed();
    const base = take('(') ? bracketed() : Number(tokens.shift());
    insist(!Number.isNaN(base), unreadable);
    return take('**') ? base ** signed() : base;
  }
  function bracketed(): number {
    const value = sum();
    insist(take(')'), unreadable);
    return value;
  }

  const value = sum();
  insist(tokens.length === 0, unreadable);
  insist(Number.isFinite(value), 'The expression has no finite value.');
  return value;
}

const unreadable = 'The expression may hold only numbers, + - * / and matching brackets.';
