import type { Fault } from '../../core/taxonomy.js';
import type { Step } from '../../core/trial.js';
import { accepted, type Call } from '../../learn/examine/actions.js';
import { compareWrites, isWrite } from '../../learn/examine/comparison.js';
import type { Finding } from '../../learn/examine/detector.js';
import { shareValue } from '../../learn/examine/detectors/skipped-step.js';
import type { Examined } from '../../learn/examine/examine.js';
import { acceptedCalls, lastStep, type Run } from '../../learn/examine/run.js';
import type { Taxonomy } from '../../learn/taxonomy/index.js';

/** A recorded run, just before one of the agent's steps. */
export interface Moment {
  run: Run;
  /** The step's `index`. */
  step: number;
  /** What went wrong there. Absent in a run that passed. */
  fault?: Pick<Fault, 'type' | 'reason'>;
  /** What code saw of that fault, if anything. */
  finding?: Finding;
}

export const stepsAt = ({ run, step }: Moment): Step[] =>
  run.steps.filter(({ index, role }) => index === step && role === 'assistant');

export const stepsBefore = ({ run, step }: Moment): Step[] => run.steps.filter(({ index }) => index < step);

export const callsAt = (moment: Moment): Call[] => stepsAt(moment).flatMap(({ calls = [] }) => calls);

/** The writes of a right answer that are still to be made. Nothing where no right answer is known. */
export function stillNeeded({ run, step, fault }: Moment): Call[] | undefined {
  const answer = fault ? run.answer?.calls : acceptedCalls(run);
  const done = run.actions.filter((action) => action.step < step && accepted(action));
  const theirs = (call: Call): boolean => run.guide.some(({ name, byUser }) => byUser && name === call.name);
  return answer && compareWrites(done, answer, run.guide).missing.filter((call) => !theirs(call));
}

const playable = (moment: Moment): Moment | undefined =>
  stepsAt(moment).length > 0 && stepsBefore(moment).some(({ role }) => role === 'user') ? moment : undefined;

/** Where a failed run made a mistake. Nothing where that was no step of the agent's. */
export function momentOfFault(
  { run, findings }: Examined,
  fault: Fault,
  taxonomy?: Taxonomy,
): Moment | undefined {
  const here = findings.filter(
    ({ step, type, recovered }) => step === fault.step && !type.blame && !recovered,
  );
  const finding =
    here.find(({ type }) => (taxonomy?.type(type.id) ?? type).id === fault.type) ??
    here.find(({ conclusive }) => conclusive);
  return playable({ run, step: (finding && dueAt(finding, run)) ?? fault.step, fault, finding });
}

/** An omission is charged to the last step, but it was made at the first call that should have come after it. */
function dueAt({ type, right }: Finding, { answer, actions }: Run): number | undefined {
  if (type.kind !== 'omitted-write' || !right || !answer) return undefined;
  const later = answer.calls.slice(answer.calls.findIndex(({ name }) => name === right.name) + 1);
  return actions.find((made) => later.some(({ name }) => name === made.name) && shareValue(made, right))
    ?.step;
}

/** Where a lesson could do most harm in a run that passed: at a call of its tools, else the first write, else the first call, else the end. */
export function likeMoment({ run }: Examined, tools: readonly string[]): Moment | undefined {
  const made = run.actions.filter((action) => accepted(action) && !action.byUser);
  const action =
    made.find(({ name }) => tools.includes(name)) ?? made.find((one) => isWrite(one, run.guide)) ?? made[0];
  return playable({ run, step: action?.step ?? lastStep(run) });
}
