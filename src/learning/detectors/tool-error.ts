import { type Action, accepted, argumentOf, type Call, isSame } from '../actions.js';
import { wrongArguments } from '../comparison.js';
import { type Detector, findingType } from '../detector.js';
import { errorTemplate } from '../error-template.js';
import type { Run } from '../run.js';
import { best, clipped, leavesOf, mentions, shown, wordsOf } from '../words.js';
import { lacksPermission } from './no-permission.js';
import { isOutage } from './outage.js';
import { isOverrun } from './overrun.js';
import { displacedBy, replacementFor } from './unwanted-write.js';

/** A call that the tool rejected, beside the answer's call or the one that went through later. */
export const toolError: Detector = function* (run) {
  for (const [at, action] of run.actions.entries()) {
    const { error, name: tool } = action;
    if (error === undefined || isOutage(error) || lacksPermission(error)) continue;
    if (displacedBy(action, run) || isOverrun(action, run)) continue;
    const later = run.actions.slice(at + 1).filter(accepted);
    const retry = later.find(({ name }) => name === tool);
    const right = closest(action, run) ?? retry ?? replacementFor(action, run);
    const blocked = run.answer?.blocked.some((pair) => pair.action.name === tool) || isUnmended(action, run);
    const wasDone = run.actions.slice(0, at).some((earlier) => accepted(earlier) && isSame(earlier, action));
    const stalled = !wasDone && later.length === 0 && Boolean(run.answer?.missing.length);
    const template = errorTemplate(error, action);
    const name = `${tool} rejected a call`;
    const definition = `${tool} answered with an error.`;
    yield {
      type: findingType({ kind: 'tool-error', tool, name, definition, error: template }, template),
      step: action.step,
      reason: `${tool} answered "${clipped(error, 120).replace(/\.$/, '')}".${right ? contrast(action, right, run) : ''}`,
      conclusive: blocked || stalled,
      recovered: !blocked && (wasDone || retry !== undefined),
      call: action,
      right,
      error,
    };
  }
};

/** Whether an error speaks of an argument, by its name or its value. */
export function namedIn(error: string, call: Call, argument: string): boolean {
  const values = leavesOf(argumentOf(call, argument)).filter((value) => value.length > 1);
  return (
    mentions(wordsOf(error).join(' '), wordsOf(argument).join(' ')) || values.some((v) => mentions(error, v))
  );
}

/** A later call went through, but with the argument that the error names still wrong. */
function isUnmended(action: Action, { answer, guide }: Run): boolean {
  return (answer?.paired ?? []).some(
    ({ action: later, right, wrong }) =>
      later.name === action.name &&
      later.step > action.step &&
      wrongArguments(action, right, guide).some(
        (argument) => wrong.includes(argument) && namedIn(action.error ?? '', action, argument),
      ),
  );
}

function closest(action: Action, { answer, guide }: Run): Call | undefined {
  const calls = answer?.calls.filter(({ name }) => name === action.name) ?? [];
  return best(calls, (call) => -wrongArguments(action, call, guide).length);
}

function contrast(action: Action, right: Call, { guide }: Run): string {
  if (right.name !== action.name) return ` The task needed ${right.name}.`;
  const changes = wrongArguments(action, right, guide).map(
    (name) => `\`${name}\` ${shown(argumentOf(right, name))}`,
  );
  return changes.length > 0 ? ` The call that works has ${changes.slice(0, 2).join(' and ')}.` : '';
}
