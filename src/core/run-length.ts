import type { Trace } from './trial.js';

/** The most steps, calls or calls in its reference with which a run is diagnosed by code. */
const longestRun = 20_000;

export const tooLong = `It has over ${longestRun.toLocaleString('en')} steps or calls, so the detectors do not read it. Split it into shorter runs.`;

export function isTooLong({
  trajectory: { steps },
  reference,
}: Pick<Trace, 'trajectory' | 'reference'>): boolean {
  const calls = steps.reduce((sum, step) => sum + (step.calls?.length ?? 0), 0);
  return Math.max(steps.length, calls, reference?.calls?.length ?? 0) > longestRun;
}
