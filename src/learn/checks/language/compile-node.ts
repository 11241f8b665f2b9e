import type { ASTNode } from '@marcbachmann/cel-js';
import { compileCall } from './calls.js';
import type { Evaluate, Expression } from './evaluation.js';
import { expressionOf, type Names, valuesOf } from './expression.js';
import { asCondition } from './loops.js';
import { type Operator, operators, partOf } from './operators.js';
import { mistakeAt } from './syntax.js';
import { Failure, type Fields, kindOf, preview, Timestamp, type Value } from './values.js';

type Node<Op> = Extract<ASTNode, { op: Op }>;

/** Throws a `UsageError` at the first mistake that shows without running it. */
export function compileNode(node: ASTNode, names: Names): Expression {
  switch (node.op) {
    case 'value':
      return literal(node);
    case 'id':
      return variable(node, names);
    case '.':
    case '.?':
    case '[]':
    case '[?]':
      return access(node, names);
    case 'call':
    case 'rcall':
      return compileCall(node, names);
    case 'list':
    case 'map':
      return collection(node, names);
    case '&&':
    case '||':
      return logic(node, names);
    case '?:':
      return choice(node, names);
    case '!_':
    case '-_':
      return unary(node, names);
    default:
      return binary(node, node.args, operators[node.op], names);
  }
}

function literal(node: Node<'value'>): Expression {
  const given = node.args;
  if (typeof given === 'object' && given !== null)
    throw mistakeAt(node, 'A check has no bytes or unsigned numbers. Write a plain text or number.');
  const value = typeof given === 'bigint' ? Number(given) : given;
  return expressionOf(node, [], () => value);
}

export const unknownTime = new Failure('the time is not recorded');

const variables = new Map<string, Evaluate>([
  ['args', ({ facts }) => facts.args],
  ['reply', ({ facts }) => facts.reply],
  ['calls', ({ facts }) => facts.calls as unknown as Fields[]],
  ['messages', ({ facts }) => facts.messages],
  ['prompt', ({ facts }) => facts.prompt],
  ['now', ({ facts }) => (facts.now === undefined ? unknownTime : new Timestamp(facts.now))],
]);

/** What `type(x)` is compared with. */
const kindNames = new Map(
  Object.entries({
    string: 'string',
    bool: 'bool',
    list: 'list',
    map: 'map',
    int: 'number',
    double: 'number',
    null_type: 'null',
  }),
);

function variable(node: Node<'id'>, { locals, hasTool }: Names): Expression {
  const name = node.args;
  const slot = locals.lastIndexOf(name);
  const more = { form: 'variable', isConstant: false } as const;
  if (slot >= 0) return expressionOf(node, [], ({ locals }) => locals[slot], { ...more, reads: [slot] });
  if (name === 'reply' && hasTool)
    throw mistakeAt(node, 'A check on a tool has no "reply". Use "args", or take the tool away.');
  if (name === 'args' && !hasTool)
    throw mistakeAt(node, 'A check with no tool has no "args". Use "reply", or name a tool.');
  const read = variables.get(name);
  if (read) return expressionOf(node, [], read, more);
  const kind = kindNames.get(name);
  if (kind) return expressionOf(node, [], () => kind);
  const known = [...locals, hasTool ? 'args' : 'reply', 'calls', 'messages', 'prompt'].join(', ');
  throw mistakeAt(node, `There is no variable "${name}". Use ${known} or now, and put a text in quotes.`);
}

function access(node: Node<'.' | '.?' | '[]' | '[?]'>, names: Names): Expression {
  const [left, right] = node.args;
  const whole = compileNode(left, names);
  const index = typeof right === 'string' ? undefined : compileNode(right, names);
  let missing: Failure | undefined;
  const isOptional = node.op.includes('?');
  const evaluate: Evaluate = (evaluation) => {
    const value = whole.evaluate(evaluation);
    if (value instanceof Failure) return value;
    const key = index ? index.evaluate(evaluation) : (right as string);
    if (key instanceof Failure) return key;
    if (index && typeof key === 'string') evaluation.budget.spendOnText(key.length);
    const part = partOf(value, key);
    if (part !== undefined || isOptional || value === undefined) return part;
    evaluation.budget.spend(10);
    if (index) return new Failure(`${whole.text()} has no ${preview(key)}`);
    missing ??= new Failure(`${whole.text()} has no "${right}"`);
    return missing;
  };
  return expressionOf(node, index ? [whole, index] : [whole], evaluate, {
    field: typeof right === 'string' ? right : undefined,
    form: whole.form === 'variable' ? 'variable' : undefined,
  });
}

function collection(node: Node<'list' | 'map'>, names: Names): Expression {
  const parts = node.args.flat().map((part) => compileNode(part, names));
  return expressionOf(node, parts, (evaluation) => {
    const values = valuesOf(parts, evaluation);
    if (values instanceof Failure || node.op === 'list') return values;
    const map: Record<string, Value> = Object.create(null);
    for (let at = 0; at < values.length; at += 2) {
      const key = values[at];
      if (typeof key === 'object') return new Failure(`a ${kindOf(key)} cannot be a key`);
      evaluation.budget.spendOnText(String(key).length);
      map[String(key)] = values[at + 1];
    }
    return map;
  });
}

/** As in CEL, a side that settles it outweighs one that cannot be judged. */
function logic(node: Node<'&&' | '||'>, names: Names): Expression {
  const left = compileNode(node.args[0], names);
  const right = compileNode(node.args[1], names);
  const settledBy = node.op === '||';
  const evaluate: Evaluate = (evaluation) => {
    const first = asCondition(left.evaluate(evaluation), left);
    if (first === settledBy) return settledBy;
    const second = asCondition(right.evaluate(evaluation), right);
    return second !== settledBy && first instanceof Failure ? first : second;
  };
  return expressionOf(node, [left, right], evaluate, { form: 'logic', settledBy });
}

function choice(node: Node<'?:'>, names: Names): Expression {
  const parts = node.args.map((part) => compileNode(part, names));
  const [test, yes, no] = parts as [Expression, Expression, Expression];
  const evaluate: Evaluate = (evaluation) => {
    const holds = asCondition(test.evaluate(evaluation), test);
    return holds instanceof Failure ? holds : (holds ? yes : no).evaluate(evaluation);
  };
  return expressionOf(node, parts, evaluate, { form: 'choice' });
}

function unary(node: Node<'!_' | '-_'>, names: Names): Expression {
  const part = compileNode(node.args, names);
  const negative: Evaluate = (evaluation) => {
    const value = part.evaluate(evaluation);
    return value instanceof Failure ? value : operators['-'](0, value, evaluation.budget);
  };
  const opposite: Evaluate = (evaluation) => {
    const holds = asCondition(part.evaluate(evaluation), part);
    return holds instanceof Failure ? holds : !holds;
  };
  if (node.op === '-_') return expressionOf(node, [part], negative);
  return expressionOf(node, [part], opposite, { form: 'not' });
}

function binary(node: ASTNode, sides: [ASTNode, ASTNode], operator: Operator, names: Names): Expression {
  const left = compileNode(sides[0], names);
  const right = compileNode(sides[1], names);
  return expressionOf(node, [left, right], (evaluation) => {
    const first = left.evaluate(evaluation);
    if (first instanceof Failure) return first;
    const second = right.evaluate(evaluation);
    return second instanceof Failure ? second : operator(first, second, evaluation.budget);
  });
}
