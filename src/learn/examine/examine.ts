import { isTooLong } from '../../core/run-length.js';
import type { StoredTrace } from '../../core/store.js';
import type { Detector, Finding } from './detector.js';
import { type Doubt, doubtAbout, doubted } from './doubt.js';
import { type Run, runOf } from './run.js';
import type { ToolGuide } from './tool-guide.js';

export type Outcome = 'failed' | 'passed' | 'unknown';

export interface Examined {
  trace: StoredTrace;
  run: Run;
  outcome: Outcome;
  findings: readonly Finding[];
  /** Set on every trial of a task whose reference is in doubt. */
  doubt?: Doubt;
}

export function outcomeOf({ verdict }: Pick<StoredTrace, 'verdict'>): Outcome {
  return verdict?.passed == null ? 'unknown' : verdict.passed ? 'passed' : 'failed';
}

/** Those that another trial can be compared with. */
export const passesAmong = (traces: readonly StoredTrace[]): StoredTrace[] =>
  traces.filter((trace) => outcomeOf(trace) === 'passed' && !isTooLong(trace));

/** Runs every detector over the trials of one task. */
export function examine(
  trials: readonly StoredTrace[],
  guide: ToolGuide,
  detectors: readonly Detector[],
): Examined[] {
  const passes = passesAmong(trials);
  const examined = trials.map((trace) => {
    const run = runOf(trace, passes, guide);
    return {
      trace,
      run,
      outcome: outcomeOf(trace),
      findings: isTooLong(trace) ? [] : detectors.flatMap((detect) => [...detect(run)]),
    };
  });
  const [doubt] = doubtAbout(examined);
  if (!doubt) return examined;
  return examined.map((one) => ({
    ...one,
    doubt,
    findings: one.findings.map((finding) => doubted(finding, doubt)),
  }));
}

/** Holds one task's trials at a time, and splits a task that has more than `limit`. */
export async function* byTask(traces: AsyncIterable<StoredTrace>, limit = 200): AsyncIterable<StoredTrace[]> {
  let trials: StoredTrace[] = [];
  for await (const trace of traces) {
    if (trials.length >= limit || (trials[0] && trials[0].taskKey !== trace.taskKey)) {
      yield trials;
      trials = [];
    }
    trials.push(trace);
  }
  if (trials.length > 0) yield trials;
}
