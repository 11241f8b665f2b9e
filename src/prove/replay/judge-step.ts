import { argumentOf, type Call, isSame } from '../../learn/examine/actions.js';
import { isWrite, wrongArguments } from '../../learn/examine/comparison.js';
import { wrongAnswer } from '../../learn/examine/detectors/wrong-answer.js';
import { alike } from '../../learn/examine/differences.js';
import { lastStep } from '../../learn/examine/run.js';
import { argumentsAtFault, comesBack, fits, isAboutCalls, type NewStep, recordedStep } from './comes-back.js';
import { callsAt, type Moment, stepsBefore, stillNeeded } from './moments.js';
import type { ToolHabits } from './tool-habits.js';

export interface StepVerdict {
  /** The step is right. Null where that cannot be told, as when it only looks something up. */
  passed: boolean | null;
  /** It makes the recorded mistake again. */
  isBack: boolean;
}

/** Whether code can judge a step here. It cannot where only words are at stake, and no reference has any. */
export function isJudgeable(moment: Moment): boolean {
  const { fault, run } = moment;
  if (fault) return comesBack(moment, recordedStep(moment)) === true;
  return Boolean(
    run.tools?.length || run.actions.length > 0 || run.reference?.output || run.reference?.mentions,
  );
}

/** Losing the mistake is not enough, or "refuse everything" would fix them all. The step has to be a right one. */
export function judgeStep(moment: Moment, step: NewStep, habits: ToolHabits): StepVerdict {
  if (moment.fault && comesBack(moment, step)) return { passed: false, isBack: true };
  const needed = stillNeeded(moment);
  return { passed: needed ? byAnswer(moment, step, needed) : byHabit(moment, step, habits), isBack: false };
}

function byAnswer(moment: Moment, step: NewStep, needed: readonly Call[]): boolean | null {
  const { run, fault, finding } = moment;
  const writes = step.calls.filter((call) => isWrite(call, run.guide));
  if (writes.length > 0)
    return writes.every(
      (call) => needed.some((right) => fits(call, right, moment)) || isMended(moment, call),
    );

  const recorded = callsAt(moment);
  if (step.calls.length > 0) return step.calls.some((call) => isDue(moment, call)) || null;
  if (fault ? finding?.right : recorded.length > 0) return false;
  if (finding && !isAboutCalls(finding))
    return finding.call && finding.type.kind !== 'unconfirmed-write' ? null : true;
  return needed.length > 0 ? null : saysEnough(moment, step);
}

/** A call that changes nothing is right where the passed run made it, or the failed one left it out. */
function isDue(moment: Moment, call: Call): boolean {
  const { fault, finding, run } = moment;
  if (!fault) return callsAt(moment).some((old) => isSame(old, call));
  if (!finding?.right) return false;
  const cameEarly = finding.call !== undefined && fits(finding.call, finding.right, moment);
  const isNew = !run.actions.some((made) => made.step < moment.step && isSame(made, call));
  return cameEarly
    ? isNew && Boolean(run.answer?.calls.some((one) => fits(call, one, moment)))
    : call.name === finding.right.name;
}

/** The arguments at fault are now right, and no other has gone wrong. One that was wrong before is another lesson's. */
function isMended(moment: Moment, call: Call): boolean {
  const { call: old, right } = moment.finding ?? {};
  if (!moment.finding || !old || !right || call.name !== right.name) return false;
  const atFault = argumentsAtFault(moment.finding, moment);
  const before = old.name === right.name ? wrongArguments(old, right, moment.run.guide) : [];
  return wrongArguments(call, right, moment.run.guide).every(
    (one) => before.includes(one) && !atFault.includes(one),
  );
}

/** A last reply has to hold what the reference asks for. */
function saysEnough(moment: Moment, { text }: NewStep): boolean {
  const { run, step: index } = moment;
  const steps = [...stepsBefore(moment), { role: 'assistant', index, text } as const];
  return index !== lastStep(run) || [...wrongAnswer({ ...run, steps, output: text })].length === 0;
}

/** With no right answer, a rejected call is mended by values like those that the tool took elsewhere. */
function byHabit(moment: Moment, step: NewStep, habits: ToolHabits): boolean | null {
  const { finding } = moment;
  if (finding && !isAboutCalls(finding))
    return step.calls.length > 0 || !finding.call || finding.type.kind === 'unconfirmed-write' ? true : null;
  const old = finding?.call;
  if (!finding || !old) return null;
  if (step.calls.length === 0) return finding.right ? false : null;
  const atFault = argumentsAtFault(finding, moment);
  const isPlausible = (call: Call): boolean => {
    const changed = atFault.filter((one) => !alike(argumentOf(call, one), argumentOf(old, one)));
    return call.name === old.name && changed.length > 0 && changed.every((one) => habits.hasTaken(call, one));
  };
  return (
    step.calls.some((call) => (finding.right && fits(call, finding.right, moment)) || isPlausible(call)) ||
    null
  );
}
