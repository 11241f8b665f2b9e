import type { Reply } from '../../core/model.js';
import { argumentOf, argumentsOf, type Call, isSame } from '../../learn/examine/actions.js';
import { isWrite, wrongArguments } from '../../learn/examine/comparison.js';
import type { Finding } from '../../learn/examine/detector.js';
import { detectors } from '../../learn/examine/detectors/index.js';
import { namedIn } from '../../learn/examine/detectors/tool-error.js';
import { alike } from '../../learn/examine/differences.js';
import { runOf } from '../../learn/examine/run.js';
import { callsAt, type Moment, stepsAt, stepsBefore, stillNeeded } from './moments.js';
import { shapeOf } from './tool-habits.js';

export type NewStep = Pick<Reply, 'text' | 'calls'>;

/** Detectors find these from a tool's result or from the whole run, and a replayed step has neither. */
const ofOneCall = ['tool-error', 'wrong-argument', 'unwanted-write', 'repeated-write', 'skipped-step'];

export const isAboutCalls = ({ type }: Finding): boolean =>
  [...ofOneCall, 'overrun', 'omitted-write'].includes(type.kind);

export const fits = (call: Call, right: Call, { run }: Moment): boolean =>
  call.name === right.name && wrongArguments(call, right, run.guide).length === 0;

/** The arguments that made the call a mistake. None where the mistake was to make the call at all. */
export function argumentsAtFault({ type, call, right, error = '' }: Finding, { run }: Moment): string[] {
  if (type.argument) return [type.argument];
  if (type.kind !== 'tool-error' || !call || (right && right.name !== call.name)) return [];
  const suspects = right ? wrongArguments(call, right, run.guide) : Object.keys(argumentsOf(call));
  const named = suspects.filter((argument) => namedIn(error, call, argument));
  return named.length > 0 ? named : suspects;
}

/** Whether a new step makes the moment's mistake again. Null where code cannot tell. */
export function comesBack(moment: Moment, step: NewStep): boolean | null {
  const { finding, run } = moment;
  const recorded = callsAt(moment);
  if (!finding || !isAboutCalls(finding)) {
    if (finding && isDetected(moment, recordedStep(moment))) return isDetected(moment, step);
    return recorded.length > 0 ? step.calls.some((call) => recorded.some((old) => isSame(old, call))) : null;
  }

  const needed = stillNeeded(moment) ?? [];
  const has = (calls: readonly Call[], name?: string): boolean => calls.some((call) => call.name === name);
  if (finding.type.kind === 'overrun')
    return step.calls.some((call) => isWrite(call, run.guide) && !has(needed, call.name));
  if (finding.type.kind === 'omitted-write') {
    // The agent can only ask for a call of the user's, and it does that in words.
    if (run.guide.some(({ name, byUser }) => byUser && name === finding.right?.name)) return null;
    const goesOnAsBefore = step.calls.length === 0 || step.calls.some(({ name }) => has(recorded, name));
    return goesOnAsBefore && !has(step.calls, finding.right?.name);
  }
  return step.calls.some(
    (call, at) => call.name === finding.call?.name && repeats(moment, finding, call, step.calls.slice(0, at)),
  );
}

function repeats(moment: Moment, finding: Finding, call: Call, before: readonly Call[]): boolean {
  const { call: old = call, right, type } = finding;
  const atFault = argumentsAtFault(finding, moment);
  const needed = stillNeeded(moment) ?? [];
  const isNeeded = needed.some((one) => fits(call, one, moment));
  if (atFault.length === 0) {
    // The right call can still come too early. It does not if the same step makes another before it.
    const wasEarly = type.kind === 'skipped-step' || (type.kind === 'tool-error' && right?.name === old.name);
    return wasEarly ? before.length === 0 : !isNeeded;
  }
  if (right)
    return !isNeeded && wrongArguments(call, right, moment.run.guide).some((one) => atFault.includes(one));
  return atFault.every((argument) => {
    const now = argumentOf(call, argument);
    const then = argumentOf(old, argument);
    return typeof now === 'number' ? alike(now, then) : shapeOf(now) === shapeOf(then);
  });
}

export function recordedStep(moment: Moment): NewStep {
  const steps = stepsAt(moment);
  return { text: steps.map(({ text }) => text).join('\n'), calls: steps.flatMap(({ calls = [] }) => calls) };
}

/** The detectors read the run as if it had ended with this step. */
function isDetected(moment: Moment, { text, calls }: NewStep): boolean {
  const { run, step: index, finding } = moment;
  const { task, tools, reference, guide } = run;
  const last = { role: 'assistant', index, text, calls, speaker: stepsAt(moment)[0]?.speaker } as const;
  const trajectory = { task, tools, steps: [...stepsBefore(moment), last], output: text };
  const changed = runOf(
    { id: '', taskKey: '', source: { format: 'unrepeat' }, trajectory, reference },
    [],
    guide,
  );
  return detectors.some((detect) => [...detect(changed)].some(({ type }) => type.id === finding?.type.id));
}
