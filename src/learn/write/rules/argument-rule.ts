import { isObject, type Json, leavesOf } from '../../../core/json.js';
import { best, uniqueBy } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import { conditionText } from '../../../platform/language/lesson-words.js';
import { argumentOf, type Call } from '../../examine/actions.js';
import { firstDifference, own, pathText } from '../../examine/differences.js';
import { toolCues } from '../cues.js';
import { type Case, callsTo, type Insight, type Material, type Solved, usual } from '../material.js';
import { anyValueAt } from './expressions.js';
import { isBrief } from './short-requests.js';
import { valueRule } from './values/index.js';
import type { Use, Value, ValueRule } from './values/value-rule.js';

/** Keys from the arguments down to a plain value. Lists on the way are passed through. */
type Path = readonly string[];

/** How the right value of an argument comes about, where a rule or a look-up gives it. */
export function argumentRule(material: Material, argument: string): Insight | undefined {
  const { type, background } = material;
  const cases = material.cases.filter(({ finding }) => finding.right?.name === type.tool);
  const path = pathToMistake(cases, argument);
  const name = pathText(path);
  const mistakes = cases.flatMap((one) => mistakeIn(one, path));
  if (mistakes.length === 0) return undefined;

  const { tool = '' } = type;
  const scope = uniqueBy<Solved>([...cases, ...background.filter(callsTo(tool))], ({ task }) => task);
  const anyValue = (test?: (value: string) => string): string[] =>
    test ? [anyValueAt(cases[0]?.finding.right?.arguments, path, test)] : [];
  const lookedUp = usual(cases, (one) => sourceOfValue(one, path));
  if (lookedUp && cases.length > 1) {
    const rule = `call ${lookedUp} first, and copy ${name} from its result.`;
    const stopWhen = anyValue((value) => `!seen(${value})`);
    return {
      when: `calling ${tool}`,
      rule,
      tools: [tool, lookedUp],
      scope,
      excerpts: path,
      stop: { tool, stopWhen },
    };
  }

  const others = background.filter(({ task }) => !cases.some((one) => one.task === task));
  function ruleAmong(called?: string): ValueRule | undefined {
    const uses = others.flatMap((one) => usesIn(one, path, called)).slice(0, 60);
    return valueRule([...mistakes, ...uses].filter(isBrief), cases[0]?.finding.error);
  }
  // Another tool's argument of the same name is evidence too, where this tool's own is too thin.
  const rule = ruleAmong(tool) ?? ruleAmong();
  if (!rule) return undefined;
  return {
    ...wordsFor(rule, tool, name),
    tools: [tool],
    constants: rule.constants,
    scope,
    shownBy: (example) => usesIn(example, path, tool).some((use) => shows(use, rule)),
    triggers: rule.triggers,
    excerpts: [...path, ...(rule.excerpts ?? [])],
    isTable: rule.sort === 'table',
    cues: rule.only ? toolCues(material) : rule.cues,
    check: { tool, argument: path.at(-1), refuses: `a wrong ${name}` },
    stop: { tool, stopWhen: anyValue(rule.isBroken) },
    gist: rule.sort && `${rule.sort} for ${name}`,
  };
}

function wordsFor(
  { only, says, prefix }: ValueRule,
  tool: string,
  name: string,
): Pick<Insight, 'when' | 'rule' | 'logic'> {
  if (!only) return { when: `calling ${tool}`, rule: says(name), logic: { prefix } };
  const { condition } = only;
  return {
    when: conditionText(condition),
    rule: `call ${tool} ${says(name)}`,
    logic: { condition, direction: `call ${tool} ${only.direction(name)}` },
  };
}

/** Where in the argument the wrong value most often lies. */
function pathToMistake(cases: readonly Case[], argument: string): Path {
  const paths = cases.map(
    ({ finding: { call, right } }) => firstDifference(partOf(call, argument), partOf(right, argument)).path,
  );
  const commonest = best(paths, (one) => paths.filter((other) => `${other}` === `${one}`).length);
  return [argument, ...(commonest ?? [])];
}

function usesIn({ request, calls }: Solved, path: Path, tool?: string): Use[] {
  return calls
    .filter((call) => !tool || call.name === tool)
    .flatMap((call) => valuesAt(call.arguments, path).map((right) => ({ request, right })));
}

function shows(use: Use, { holds, triggers = [] }: ValueRule): boolean {
  return holds(use) && (triggers.length === 0 || triggers.some((word) => mentions(use.request, word)));
}

const partOf = (call: Call | undefined, argument: string): Json | undefined =>
  call && argumentOf(call, argument);

function valuesAt(value: Json | undefined, [key, ...rest]: Path): Value[] {
  if (Array.isArray(value))
    return value.flatMap((item) => valuesAt(item, key === undefined ? [] : [key, ...rest]));
  if (isObject(value)) return key === undefined ? [] : valuesAt(own(value, key), rest);
  return key === undefined && value != null ? [value as Value] : [];
}

function mistakeIn({ request, finding }: Case, path: Path): Use[] {
  const given = valuesAt(finding.call?.arguments, path);
  const rights = valuesAt(finding.right?.arguments, path);
  const at = rights.findIndex((value) => !given.includes(value));
  const right = rights[at];
  return right === undefined ? [] : [{ request, right, wrong: given[at] }];
}

/** The call that the answer makes earlier, when the right value is an identifier that the user never gave. */
function sourceOfValue(one: Case, path: Path): string | undefined {
  const { request, run, finding, calls } = one;
  const [right = ''] = leavesOf(mistakeIn(one, path)[0]?.right);
  const digits = /[1-9]\d{2,}/.exec(right)?.[0];
  if (!digits || !/\p{L}/u.test(right) || request.includes(digits)) return undefined;
  const holder = run.actions.find(
    ({ name, result }) => name !== finding.right?.name && result?.includes(right),
  );
  // The agent had the value before it, and chose another. Code cannot tell why.
  if (holder && holder.step < finding.step) return undefined;
  const earlier = calls.slice(
    0,
    calls.findIndex(({ name }) => name === finding.right?.name),
  );
  return holder?.name ?? earlier.findLast((call) => !leavesOf(call.arguments).includes(right))?.name;
}
