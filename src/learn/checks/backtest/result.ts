import { type Interval, wilson } from '../../../platform/statistics/wilson.js';

/** The share of its calls in passed runs that a check may stop falsely. */
export const falseStopLimit = 0.02;

/** For a check with no tool, read "reply" for "call". */
export interface Counts {
  /** The runs that the check was tried on, by their verdict. */
  runs: { failed: number; passed: number; unknown: number };
  /** Those in which it fires. */
  failedRuns: number;
  passedRuns: number;
  unknownRuns: number;
  /** The sub-agents in which it fires. They are no runs, but their calls count. */
  subAgents: number;
  /** The calls of its tool in all runs, and those of them that it could not judge. */
  calls: number;
  unjudgedCalls: number;
  /** The calls that it judged in passed runs, and those of them that it stops. */
  passedCalls: number;
  stoppedCalls: number;
  /** The stopped calls that the tool accepted and the agent did not mend. The others are near misses. */
  falseStops: number;
}

export interface Tally extends Counts {
  /** The 95% interval of `falseStops` in `passedCalls`. It is wide where those are few. */
  falseStopRate: Interval;
}

export interface Example {
  trajectory: string;
  step: number;
  /** The call or the reply, cut short. */
  text: string;
  /** What set the check off, or why it could not judge. */
  facts: string[];
  /** The check was written from this task. */
  isSource: boolean;
}

export type ExampleKind = 'failed' | 'falseStop' | 'nearMiss' | 'unknown' | 'unjudged';

/** Its own counts are of all runs. */
export interface Backtest extends Tally {
  id: string;
  /** The tasks that it was written from, where it is bound to look good. */
  sourceTasks: Tally;
  otherTasks: Tally;
  /** False stops are within the limit, both in all runs and in the other tasks alone. True where there is no passed call. */
  isWithinLimit: boolean;
  examples: Record<ExampleKind, Example[]>;
}

export const noCounts = (): Counts => ({
  runs: { failed: 0, passed: 0, unknown: 0 },
  failedRuns: 0,
  passedRuns: 0,
  unknownRuns: 0,
  subAgents: 0,
  calls: 0,
  unjudgedCalls: 0,
  passedCalls: 0,
  stoppedCalls: 0,
  falseStops: 0,
});

function summed<Name extends string>(a: Record<Name, number>, b: Record<Name, number>): Record<Name, number> {
  const sum = { ...a };
  for (const name in a) sum[name] += b[name];
  return sum;
}

const tallyOf = (counts: Counts): Tally => ({
  ...counts,
  falseStopRate: wilson(counts.falseStops, counts.passedCalls),
});

const isWithin = ({ falseStops, passedCalls }: Counts): boolean => falseStops <= falseStopLimit * passedCalls;

export function backtestOf(
  id: string,
  source: Counts,
  other: Counts,
  examples: Backtest['examples'],
): Backtest {
  const { runs, ...rest } = source;
  const all = { runs: summed(runs, other.runs), ...summed<keyof typeof rest>(rest, other) };
  return {
    id,
    ...tallyOf(all),
    isWithinLimit: isWithin(all) && isWithin(other),
    sourceTasks: tallyOf(source),
    otherTasks: tallyOf(other),
    examples,
  };
}
