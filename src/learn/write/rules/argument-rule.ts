import { isObject, type Json, leavesOf } from '../../../core/json.js';
import { best, uniqueBy } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import { argumentOf, type Call } from '../../examine/actions.js';
import { firstDifference, own, pathText } from '../../examine/differences.js';
import { toolCues } from '../cues.js';
import { type Case, callsTo, type Insight, isBrief, type Material, type Solved, usual } from '../material.js';
import { valueRule } from './values/index.js';
import type { Use, Value } from './values/value-rule.js';

/** Keys from the arguments down to a plain value. Lists on the way are passed through. */
type Path = readonly string[];

/** How the right value of an argument comes about, where a rule or a look-up gives it. */
export function argumentRule(material: Material, argument: string): Insight | undefined {
  const { type, background } = material;
  const cases = material.cases.filter(({ finding }) => finding.right?.name === type.tool);
  const paths = cases.map(
    ({ finding: { call, right } }) => firstDifference(partOf(call, argument), partOf(right, argument)).path,
  );
  const path = [
    argument,
    ...(best(paths, (one) => paths.filter((other) => `${other}` === `${one}`).length) ?? []),
  ];
  const name = pathText(path);
  const when = `calling ${type.tool}`;
  const mistakes = cases.flatMap((one) => mistakeIn(one, path));
  if (mistakes.length === 0) return undefined;

  const scope = uniqueBy<Solved>([...cases, ...background.filter(callsTo(type.tool))], ({ task }) => task);
  const lookedUp = usual(cases, (one) => sourceOfValue(one, path));
  if (lookedUp && cases.length > 1)
    return { when, scope, excerpts: path, rule: `call ${lookedUp} first, and copy ${name} from its result.` };

  const usesIn = (solved: Solved, tool?: string): Use[] =>
    solved.calls
      .filter((call) => !tool || call.name === tool)
      .flatMap((call) => valuesAt(call.arguments, path).map((right) => ({ request: solved.request, right })));
  const others = background.filter(({ task }) => !cases.some((one) => one.task === task));
  const ruleAmong = (tool?: string) =>
    valueRule(
      [...mistakes, ...others.flatMap((one) => usesIn(one, tool)).slice(0, 60)].filter(isBrief),
      cases[0]?.finding.error,
    );
  // Another tool's argument of the same name is evidence too, where this tool's own is too thin.
  const rule = ruleAmong(type.tool) ?? ruleAmong();
  if (!rule) return undefined;
  const shownBy = (example: Solved): boolean =>
    usesIn(example, type.tool).some(
      (use) =>
        rule.holds(use) &&
        (!rule.triggers ||
          rule.triggers.length === 0 ||
          rule.triggers.some((word) => mentions(use.request, word))),
    );
  const check = { tool: type.tool ?? '', argument: path.at(-1), refuses: `a wrong ${name}` };
  return {
    when: rule.only ?? when,
    rule: rule.only ? `call ${type.tool} ${rule.says(name)}` : rule.says(name),
    scope,
    shownBy,
    triggers: rule.triggers,
    excerpts: [...path, ...(rule.excerpts ?? [])],
    isTable: rule.sort === 'table',
    cues: rule.only ? toolCues(material) : undefined,
    check,
    gist: rule.sort && `${rule.sort} for ${name}`,
  };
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
