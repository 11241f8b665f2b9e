import type { Fault } from '../../core/taxonomy.js';
import { isSubAgent } from '../../core/trial.js';
import type { Action, Call } from './actions.js';
import type { Finding } from './detector.js';
import type { Doubt } from './doubt.js';
import type { Examined, Outcome } from './examine.js';
import { oncePer } from './lookups.js';
import { type Run, speakerAt } from './run.js';
import { suspectIn } from './suspect.js';

/** A call, or its place among the run's own. */
type CallPointer = Call | number;

/** A finding that holds no part of its run, so it is small and survives JSON. */
export interface DetachedFinding extends Omit<Finding, 'call' | 'right' | 'error'> {
  speaker?: string;
  call?: CallPointer;
  right?: CallPointer;
  /** True for the error that `call` met. */
  error?: string | true;
}

/** All that the later phases need of a run that was examined. */
export interface RunFindings {
  id: string;
  /** The source's own names for the task and the trial. */
  task?: string;
  trial?: number;
  outcome: Outcome;
  isSubAgent?: boolean;
  hasReference: boolean;
  /** The id of the passed trial that it was compared with. */
  comparedWith?: string;
  findings: readonly DetachedFinding[];
  /** For a failed run: where to start reading, if none of the findings is a fault. */
  suspect?: Fault;
  doubt?: Doubt;
}

export function runFindingsOf({ trace, run, outcome, findings, doubt }: Examined): RunFindings {
  const suspect = outcome === 'failed' ? suspectIn(run) : undefined;
  return {
    id: trace.id,
    task: run.task.id,
    trial: trace.source.trial,
    outcome,
    isSubAgent: isSubAgent(trace) || undefined,
    hasReference: run.reference !== undefined,
    comparedWith: run.answer?.trial,
    findings: findings.map((finding) => detached(finding, run)),
    suspect: suspect && { ...suspect, speaker: speakerAt(run, suspect.step) },
    doubt,
  };
}

const placesOf = oncePer((run: Run) => new Map<Call, number>(run.actions.map((action, at) => [action, at])));

function detached({ call, right, error, ...finding }: Finding, run: Run): DetachedFinding {
  const pointerTo = (one?: Call): CallPointer | undefined => one && (placesOf(run).get(one) ?? one);
  const isCallsError = error !== undefined && error === (call as Action | undefined)?.error;
  return {
    ...finding,
    speaker: speakerAt(run, finding.step),
    call: pointerTo(call),
    right: pointerTo(right),
    error: isCallsError || error,
  };
}

export function attached({ call, right, error, ...finding }: DetachedFinding, { actions }: Run): Finding {
  const callAt = (pointer?: CallPointer): Call | undefined =>
    typeof pointer === 'number' ? actions[pointer] : pointer;
  return {
    ...finding,
    call: callAt(call),
    right: callAt(right),
    error: error === true ? (callAt(call) as Action | undefined)?.error : error,
  };
}
