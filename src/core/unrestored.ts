import type { Verdict } from './trial.js';

/** Why an attempt's scene may not be what its calls would have made it. */
export interface Unrestored {
  reason: string;
  /** What is missing could make the attempt fail, but not pass. */
  isPassSound: boolean;
}

/** The one that leaves less to trust. */
export function graver(a: Unrestored | undefined, b: Unrestored | undefined): Unrestored | undefined {
  return !a || (b && a.isPassSound && !b.isPassSound) ? b : a;
}

/** The verdict, or an unknown one where it may rest on what the scene has lost. */
export function soundVerdict(verdict: Verdict, unrestored: Unrestored | undefined): Verdict {
  if (!unrestored || verdict.passed === null || (verdict.passed && unrestored.isPassSound)) return verdict;
  return { passed: null, judge: verdict.judge, by: verdict.by, feedback: unrestored.reason };
}
