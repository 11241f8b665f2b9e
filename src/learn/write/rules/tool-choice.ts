import { leavesOf } from '../../../core/json.js';
import { unique, uniqueBy } from '../../../core/lists.js';
import { mentions } from '../../../core/text.js';
import { refusalReply, ruledOutText } from '../../../platform/language/lesson-words.js';
import { speaksOf } from '../../examine/spoken-of.js';
import { toolCues } from '../cues.js';
import {
  callsTo,
  type Explainer,
  type Insight,
  type Material,
  most,
  type Solved,
  usual,
} from '../material.js';
import { conditionFor, telltales } from './condition.js';
import { requestMeets } from './expressions.js';
import { isBrief, requestsOf } from './short-requests.js';

/** The tool is not the one for these tasks: a rule forbids it, or the agent took it for another. */
export const otherTool: Explainer = (material) => {
  const { type, cases } = material;
  if (!type.tool || !most(cases, (one) => one.run.answer && !callsTo(type.tool)(one))) return undefined;
  const instead = usual(cases, ({ finding }) => finding.right?.name);
  if (wasAskedFor(material, type.tool)) return forbidden(material, type.tool, instead);
  return instead && cases.length > 1 ? toolFor(material, instead) : undefined;
};

/** Whether the requests speak of the tool, or are worded like those for which it is right. */
function wasAskedFor({ cases, background }: Material, tool: string): boolean {
  const rest = background.filter(({ task }) => !cases.some((one) => one.task === task));
  const allowed = rest.filter(callsTo(tool));
  const others = rest.filter((one) => !callsTo(tool)(one));
  const typical = telltales(requestsOf(allowed), requestsOf(others));
  return most(
    cases,
    ({ request, run }) => speaksOf(request, tool, run) || typical.some((phrase) => mentions(request, phrase)),
  );
}

/** Above a limit or on certain words, the tool must give way to another, or to no call at all. */
function forbidden(material: Material, tool: string, instead?: string): Insight | undefined {
  const { cases, background } = material;
  // Declining is the lesson only where the right answer declines.
  if (!instead && !most(cases, ({ run }) => run.answer?.missing.length === 0)) return undefined;
  const action = instead ? `call ${instead}.` : `make no call for it${refusalReply}.`;
  const tools = instead ? [tool, instead] : [tool];
  const allowed = background.filter(callsTo(tool));
  const follows = (one: Solved): boolean => !callsTo(tool)(one) && (!instead || callsTo(instead)(one));
  const hints = {
    errors: cases.map(({ finding }) => finding.error ?? '').join(' '),
    values: cases.flatMap(({ finding }) => leavesOf(finding.call?.arguments)).join(' '),
  };
  const condition = conditionFor(requestsOf(cases), requestsOf(allowed), hints);
  if (condition) {
    const { says: when, triggers, excerpts } = condition;
    return {
      when,
      rule: action + ruledOutText(tool),
      logic: { condition: condition.test, direction: action, ruledOut: tool },
      tools,
      constants: condition.constants,
      scope: cases,
      shownBy: (one) => follows(one) && condition.holds(one.request),
      triggers,
      excerpts,
      cues: unique([...triggers, ...toolCues(material)]),
      check: { tool, refuses: `a call when ${when}` },
      stop: { tool, stopWhen: requestMeets(condition.test) },
    };
  }
  // With no condition, a lesson would also forbid the tasks in which the tool is right.
  if (!instead || allowed.length > 0 || cases.length < 2 || !most(cases, isBrief)) return undefined;
  return {
    when: 'a request is like the example',
    rule: `${action} Do not call ${tool}.`,
    tools,
    needsExample: true,
    scope: cases,
    shownBy: follows,
  };
}

/** Which requests a tool is for. It names no wrong tool, so every mix-up with this one shares the lesson. */
function toolFor({ cases, background }: Material, tool: string): Insight | undefined {
  if (!most(cases, isBrief)) return undefined;
  const scope = uniqueBy<Solved>([...background, ...cases], ({ task }) => task).filter(callsTo(tool));
  const others = background.filter((one) => !callsTo(tool)(one));
  const condition = conditionFor(requestsOf(scope), requestsOf(others));
  const holds = ({ request }: Solved): boolean => condition?.holds(request) ?? true;
  // It must not overrule a lesson that forbids the tool.
  const refused = others.filter(({ request }) => speaksOf(request, tool, cases[0]?.run ?? {}));
  const exception = conditionFor(requestsOf(refused), requestsOf(scope));
  const rule = `the tool for that is ${tool}${exception ? `, unless ${exception.says}` : ''}.`;
  return {
    when: condition?.says ?? 'a request is like the example',
    rule,
    logic: condition && { condition: condition.test, direction: rule },
    tools: [tool],
    needsExample: !condition,
    scope,
    shownBy: (one) => callsTo(tool)(one) && holds(one),
    triggers: condition?.triggers,
    excerpts: [condition?.excerpts, exception?.excerpts, exception?.triggers].flatMap((texts) => texts ?? []),
  };
}

/** The agent talks, or hands over, where it should act. An omission that only follows another fault teaches nothing. */
export const neededCall: Explainer = (material) => {
  const { type, background } = material;
  const cases = material.cases.filter(({ decisive }) => decisive);
  if (!type.tool || cases.length === 0) return undefined;
  if (cases[0]?.run.guide.some(({ name, byUser }) => name === type.tool && byUser)) {
    const rule =
      'go through the steps that only the user can take, and ask them for each one that is still open.';
    return { when: 'you are about to finish or hand over, and the problem remains', rule, scope: cases };
  }
  // In a one-line task, one slip says nothing that the tool's own description does not.
  if (most(cases, (one) => isBrief(one) && one.request === one.opening))
    return cases.length > 1 ? toolFor({ ...material, cases }, type.tool) : undefined;
  return {
    when: 'you are about to finish or hand over',
    rule: 'go through each thing that the user asked for. If a tool can do it and your instructions allow it, make that call first.',
    scope: uniqueBy<Solved>([...cases, ...background], ({ task }) => task).filter(callsTo(type.tool)),
  };
};
