import { canonical, isObject, type Json, leavesOf } from '../../core/json.js';
import { unique } from '../../core/lists.js';
import { type Action, argumentOf, argumentsOf, type Call } from './actions.js';
import { alike } from './differences.js';
import { groupedBy, named, oncePer } from './lookups.js';
import type { ToolGuide } from './tool-guide.js';

/** A call beside the one that it should have been. */
export interface Pair {
  action: Action;
  right: Call;
  /** The arguments in which they differ. */
  wrong: readonly string[];
}

/** Where the answer has more calls of one tool than this, a call is compared only with the likeliest. */
const allTried = 40;
const likeliest = 8;

export function wrongArguments(call: Call, right: Call, guide: ToolGuide): string[] {
  const { free = [], lenient = [] } = named(guide, right.name)[0] ?? {};
  return Object.entries(argumentsOf(right))
    .filter(
      ([name, value]) =>
        !free.includes(name) && !alike(argumentOf(call, name), value, lenient.includes(name)),
    )
    .map(([name]) => name);
}

/** The closest pairs are taken first, and each call is in at most one. */
export function pairUp(actions: readonly Action[], answer: readonly Call[], guide: ToolGuide): Pair[] {
  const places = new Map(actions.map((action, at) => [action, at]));
  return [...groupedBy(actions, ({ name }) => name)]
    .flatMap(([name, made]) => pairsOfTool(made, named(answer, name), guide))
    .sort(
      (a, b) => a.wrong.length - b.wrong.length || (places.get(a.action) ?? 0) - (places.get(b.action) ?? 0),
    );
}

/** The calls of an answer that are worth comparing with this one: all of its tool's, or those that share its rarest values. */
export function candidatesFor(call: Call, answer: readonly Call[]): readonly Call[] {
  const calls = named(answer, call.name);
  if (calls.length <= allTried) return calls;
  const sharing = valuesOf(call)
    .map((value) => callsByValue(calls).get(value) ?? [])
    .sort((a, b) => a.length - b.length)
    .flatMap((some) => some.slice(0, likeliest).map(({ call: other }) => other));
  return unique([...sharing, ...calls.slice(0, 1)]).slice(0, likeliest);
}

const plain = (leaf: unknown): string => String(leaf).trim().toLowerCase();

const valuesOf = (call: Call): string[] =>
  Object.entries(argumentsOf(call)).flatMap(([name, value]) =>
    leavesOf(value).map((leaf) => `${name} ${plain(leaf)}`),
  );

const callsByValue = oncePer((calls: readonly Call[]) =>
  groupedBy(
    calls.flatMap((call) => valuesOf(call).map((value) => ({ value, call }))),
    ({ value }) => value,
  ),
);

/** Among many calls: those that agree, then those that share rare values, then the rest in their order. */
function pairsOfTool(made: readonly Action[], wanted: readonly Call[], guide: ToolGuide): Pair[] {
  const taken = new Set<Call>();
  const isOpen = (call: Call): boolean => !taken.has(call);
  const pairOf = (action: Action, right: Call): Pair => ({
    action,
    right,
    wrong: wrongArguments(action, right, guide),
  });
  const closest = (pairs: Pair[]): Pair[] =>
    pairs
      .sort((a, b) => a.wrong.length - b.wrong.length)
      .filter(({ action, right }) => isOpen(action) && isOpen(right) && taken.add(action).add(right));

  const agreeing = wanted.length > allTried ? closest(agreeingPairs(made, wanted, guide)) : [];
  const unmet = wanted.filter(isOpen);
  const near = closest(
    made
      .filter(isOpen)
      .flatMap((action) => candidatesFor(action, unmet).map((right) => pairOf(action, right))),
  );
  const left = unmet.filter(isOpen);
  const inOrder = made
    .filter(isOpen)
    .slice(0, left.length)
    .map((action, at) => pairOf(action, left[at] as Call));
  return [...agreeing, ...near, ...inOrder];
}

function agreeingPairs(made: readonly Action[], wanted: readonly Call[], guide: ToolGuide): Pair[] {
  const { free = [], lenient = [] } = named(guide, wanted[0]?.name ?? '')[0] ?? {};
  const compared = new Set(wanted.flatMap((call) => Object.keys(argumentsOf(call))));
  const keyOf = (call: Call): string =>
    Object.entries(argumentsOf(call))
      .filter(([name, value]) => value != null && compared.has(name) && !free.includes(name))
      .map(([name, value]) => canonical([name, normalised(value, lenient.includes(name))]))
      .sort()
      .join();
  const waiting = groupedBy(wanted.toReversed(), keyOf);
  return made.flatMap((action) => {
    const right = waiting.get(keyOf(action))?.pop();
    return right && wrongArguments(action, right, guide).length === 0 ? { action, right, wrong: [] } : [];
  });
}

/** Without the differences that `alike` forgives in plain values and their lists. */
function normalised(value: Json | undefined, isLenient: boolean): unknown {
  if (isObject(value)) return value;
  if (!Array.isArray(value)) return isLenient ? plain(value) : value;
  const items = value.map((item) => normalised(item, isLenient));
  return value.some((item) => typeof item === 'object') ? items : items.sort();
}
