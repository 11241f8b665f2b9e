import { leavesOf } from '../../../core/json.js';
import type { CallOrder, RequestCondition } from '../../../core/lesson.js';
import { unique, uniqueBy } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import { orderText, whenText } from '../../../platform/language/lesson-words.js';
import { stemOf, wordsOf } from '../../../platform/language/words.js';
import { speaksOf } from '../../examine/spoken-of.js';
import { toolCues } from '../cues.js';
import { followsFrom } from '../example/stand-ins.js';
import {
  type Case,
  callsTo,
  type Explainer,
  type Insight,
  type Material,
  most,
  type Solved,
  usual,
} from '../material.js';
import { conditionFor } from './condition.js';
import { notCalled, requestMeets } from './expressions.js';
import { requestsOf } from './short-requests.js';

const placeOf = ({ calls }: Solved, tool?: string): number => calls.findIndex(({ name }) => name === tool);

/** The rejected or faulty call works only after another. */
export const prerequisite: Explainer = (material) => {
  const { type, cases } = material;
  const first = usual(cases, (one) => {
    const { run, finding } = one;
    if (finding.right && finding.right.name !== type.tool) return undefined;
    const before = run.actions.filter(({ step, error }) => step < finding.step && error === undefined);
    const earlier = one.calls.slice(0, Math.max(0, placeOf(one, type.tool)));
    return earlier.findLast(({ name }) => !before.some((action) => action.name === name))?.name;
  });
  return first && type.tool ? inOrder(material, first, type.tool, type.tool) : undefined;
};

export const skippedCall: Explainer = (material) => {
  const first = material.cases[0]?.finding.right?.name;
  const { tool } = material.type;
  return first && tool ? inOrder(material, first, tool, tool) : undefined;
};

/** The request names what the call is about, and the other call is about something else. */
function isSeparateRequest({ request, calls }: Solved, tool: string, other: string): boolean {
  const [own = [], others = []] = [tool, other].map((name) =>
    calls.flatMap((call) => (call.name === name ? leavesOf(call.arguments) : [])),
  );
  const isDetail = (value: string): boolean => /\d/.test(value) && mentions(request, value);
  return own.some(isDetail) && others.length > 0 && !own.some((value) => others.includes(value));
}

/** The omitted call goes with another in the right answers. */
export const companion: Explainer = (material) => {
  const { cases } = material;
  const { tool = '' } = material.type;
  // What the user asked for by name goes with nothing. It was only forgotten.
  if (most(cases, ({ request, run }) => speaksOf(request, tool, run))) return undefined;
  const partner = unique(cases.flatMap(({ calls }) => calls.map(({ name }) => name))).find(
    (name) => name !== tool && most(cases, callsTo(name)),
  );
  if (!partner) return undefined;
  if (most(cases, (one) => placeOf(one, tool) < placeOf(one, partner)))
    return inOrder(material, tool, partner, partner);
  const isMade = most(cases, ({ run }) => run.actions.some(({ name }) => name === partner));
  return inOrder(material, partner, tool, isMade ? partner : tool);
};

/** Two calls that belong together: always, or under a condition. `anchor` is the one that the agent makes anyway. */
function inOrder(material: Material, first: string, second: string, anchor: string): Insight | undefined {
  const { type, cases, background } = material;
  const both = (one: Solved): boolean => callsTo(first)(one) && placeOf(one, first) < placeOf(one, second);
  const all = uniqueBy<Solved>([...cases, ...background], ({ task }) => task).filter(callsTo(anchor));
  const scope = all.filter(both);
  const alone = all.filter((one) => !both(one));
  const order = { first, second, anchor };
  // One task proves no custom, unless the tool itself refused for want of that call.
  const refusal = wordsOf(cases[0]?.finding.error ?? '').map(stemOf);
  if (scope.length < (refusal.includes(stemOf(wordsOf(first)[0] ?? '')) ? 1 : 2)) return undefined;
  const direction = suppliesValue(order, scope, cases)
    ? `first call ${first}, then call ${second} with what it finds.`
    : undefined;
  // The tools that act on what one search finds share their words, and the agent would call the wrong one.
  const cues = direction ? toolCues({ ...material, type: { ...type, tool: anchor } }) : undefined;
  const shared = {
    cues,
    rule: direction ?? orderText(order),
    tools: [first, second],
    scope,
    ...demandsOf({ order }),
  };
  // An example shows no results, so the agent would copy the values that came from them.
  const shown = (shownBy: Insight['shownBy']): Insight['shownBy'] => (direction ? undefined : shownBy);
  if (alone.length <= all.length / 10)
    return { ...shared, when: whenText({ order }), logic: { order, direction }, shownBy: shown(both) };
  // Two things that were asked for in one request share some word by chance.
  const added = anchor === second ? first : second;
  if (most(scope, (one) => isSeparateRequest(one, added, anchor))) return undefined;
  const condition = conditionFor(requestsOf(scope), requestsOf(alone));
  if (!condition) return undefined;
  const shownBy = (one: Solved): boolean => both(one) && condition.holds(one.request);
  const logic = { order, direction, condition: condition.test };
  return {
    ...shared,
    when: whenText(logic),
    logic,
    ...demandsOf(logic),
    constants: condition.constants,
    shownBy: shown(shownBy),
    triggers: condition.triggers,
    excerpts: condition.excerpts,
  };
}

/** The first call is a search, and the second takes an identifier that the user never gave. It may then be due several times. */
function suppliesValue(
  { first, second }: CallOrder,
  scope: readonly Solved[],
  cases: readonly Case[],
): boolean {
  const isLookUp = cases[0]?.run.guide.some(({ name, writes }) => name === first && !writes) ?? false;
  const takesUngiven = ({ request, calls }: Solved): boolean =>
    calls
      .flatMap((call) => (call.name === second ? leavesOf(call.arguments) : []))
      .some((value) => /\d{3}|@/.test(value) && !mentions(request, value) && !followsFrom(request, value));
  return isLookUp && most(scope, takesUngiven);
}

/** Only a call that must come first can be missed in time. */
function demandsOf({
  order,
  condition,
}: {
  order: CallOrder;
  condition?: RequestCondition;
}): Pick<Insight, 'check' | 'stop'> {
  const { first, second, anchor } = order;
  if (anchor !== second) return {};
  const missing = notCalled(first);
  const stopWhen = condition ? requestMeets(condition).map((meets) => `${missing} && ${meets}`) : [missing];
  return {
    check: { tool: second, other: first, refuses: `a call with no ${first} before it` },
    stop: { tool: second, stopWhen },
  };
}
