import type { ASTNode } from '@marcbachmann/cel-js';
import { unique } from '../../../core/lists.js';
import type { Expression } from './evaluation.js';
import { expressionOf, type Names, valuesOf } from './expression.js';
import { functions, type Overload } from './functions.js';
import { loops } from './loops.js';
import { patternFunction, patternFunctions } from './patterns.js';
import { mistakeAt } from './syntax.js';
import { Failure, isList, kindOf, type Value } from './values.js';

type CallNode = Extract<ASTNode, { op: 'call' | 'rcall' }>;

/** A function or a macro. A receiver is its first argument. */
export function compileCall(node: CallNode, names: Names): Expression {
  const [name] = node.args;
  const given = node.op === 'call' ? node.args[1] : [node.args[1], ...node.args[2]];
  if (name === 'has') return has(node, given, names);
  if (name === 'bind' && given[0]?.args === 'cel') return bind(node, given.slice(1), names);
  if (loops.has(name)) return loop(node, given, names);
  const overloads = overloadsOf(node, given);
  const parts = given.map((part) => names.compile(part, names));
  const evaluate: Expression['evaluate'] = (evaluation) => {
    const values = valuesOf(parts, evaluation);
    if (values instanceof Failure) return values;
    const overload = overloadFor(values, overloads);
    if (!overload) return new Failure(`${name} cannot take a ${values.map(kindOf).join(' and a ')}`);
    for (const value of values) {
      if (typeof value === 'string') evaluation.budget.spendOnText(value.length);
      else if (isList(value)) evaluation.budget.spend(value.length);
    }
    return overload.run(values, evaluation);
  };
  return expressionOf(node, parts, evaluate, name === 'seen' ? { isConstant: false } : {});
}

function overloadFor(values: readonly Value[], overloads: readonly Overload[]): Overload | undefined {
  for (const overload of overloads) {
    const { takes } = overload;
    let at = 0;
    while (at < takes.length && (takes[at] === 'any' || takes[at] === kindOf(values[at]))) at++;
    if (at === takes.length) return overload;
  }
  return undefined;
}

function placeOfName(node: CallNode): Pick<ASTNode, 'input' | 'start'> {
  const start = node.op === 'call' ? node.start : node.input.indexOf(node.args[0], node.args[1].end);
  return { input: node.input, start };
}

function overloadsOf(node: CallNode, given: readonly ASTNode[]): readonly Overload[] {
  const [name] = node.args;
  const place = placeOfName(node);
  if (patternFunctions.includes(name)) {
    if (given.length !== 2) throw mistakeAt(place, `Write it as text.${name}('PATTERN').`);
    return [patternFunction(name, given[1] as ASTNode)];
  }
  const all = functions.get(name);
  if (!all) {
    const known = [...functions.keys(), ...patternFunctions, ...loops.keys(), 'has'].sort();
    throw mistakeAt(place, `There is no function "${name}". Use one of ${known.join(', ')}.`);
  }
  const fitting = all.filter(({ takes }) => takes.length === given.length);
  if (fitting.length > 0) return fitting;
  const forms = unique(all.map(({ takes }) => `${name}(${takes.join(', ')})`));
  throw mistakeAt(place, `"${name}" has the wrong number of arguments. Use ${forms.join(' or ')}.`);
}

/** False where any field on the way is missing. */
function has(node: CallNode, [path, ...rest]: readonly ASTNode[], names: Names): Expression {
  if (!path || rest.length > 0 || (path.op !== '.' && path.op !== '[]'))
    throw mistakeAt(node, 'Give "has" one field, as in has(args.id).');
  const field = names.compile(path, names);
  return expressionOf(node, [field], (evaluation) => !(field.evaluate(evaluation) instanceof Failure), {
    form: 'has',
  });
}

function bind(node: CallNode, [name, given, rest, extra]: readonly ASTNode[], names: Names): Expression {
  if (name?.op !== 'id' || !given || !rest || extra)
    throw mistakeAt(node, 'Write it as cel.bind(NAME, VALUE, EXPRESSION).');
  const slot = names.locals.length;
  const value = names.compile(given, names);
  const body = names.compile(rest, { ...names, locals: [...names.locals, name.args] });
  const evaluate: Expression['evaluate'] = (evaluation) => {
    evaluation.locals[slot] = value.evaluate(evaluation);
    return body.evaluate(evaluation);
  };
  return expressionOf(node, [value, body], evaluate, { form: 'bind', binds: slot });
}

function loop(node: CallNode, [list, name, first, ...rest]: readonly ASTNode[], names: Names): Expression {
  const [macro] = node.args;
  const build = loops.get(macro);
  if (!build || !list || name?.op !== 'id' || !first || rest.length > (macro === 'map' ? 1 : 0))
    throw mistakeAt(placeOfName(node), `Write it as list.${macro}(NAME, EXPRESSION).`);
  const slot = names.locals.length;
  const inner = { ...names, locals: [...names.locals, name.args] };
  const range = names.compile(list, names);
  const bodies = [names.compile(first, inner), ...rest.map((body) => names.compile(body, inner))] as const;
  return expressionOf(node, [range, ...bodies], build({ range, slot, bodies }), {
    form: macro === 'exists' || macro === 'all' ? 'quantifier' : 'loop',
    settledBy: macro === 'exists',
    binds: slot,
  });
}
