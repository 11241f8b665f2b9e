import { mean } from '../../platform/statistics/paired-interval.js';
import { type Interval, wilson } from '../../platform/statistics/wilson.js';

/** How one method fared on one task in one repeat. Each list has an entry for each trial made. */
export interface Observation {
  /** The grade that it would have had, had it been stopped after that trial. Unknown is not a pass. */
  grades: readonly (boolean | null)[];
  /** Used up to the end of that trial. */
  tokens: readonly number[];
}

/** A method's observations by task, then by repeat. Methods that are compared have the same tasks and repeats. */
export type ObservationsByTask = ReadonlyMap<string, readonly Observation[]>;

export interface Rate extends Interval {
  /** With repeats, a task adds the share of them that passed. */
  passed: number;
  tasks: number;
  rate: number;
}

/** For each task, the share of its repeats that pass when at most `trials` are allowed. */
export function scoresAt(sheet: ObservationsByTask, trials: number): number[] {
  return [...sheet.values()].map((repeats) =>
    mean(repeats.map(({ grades }) => (after(grades, trials) ? 1 : 0))),
  );
}

/** The interval counts tasks. Repeats of one task are no new tasks, and do not narrow it. */
export function rateAt(sheet: ObservationsByTask, trials: number): Rate {
  const scores = scoresAt(sheet, trials);
  const passed = scores.reduce((sum, score) => sum + score, 0);
  return { passed, tasks: scores.length, rate: mean(scores), ...wilson(passed, scores.length) };
}

/** The mean for a task. */
export function tokensAt(sheet: ObservationsByTask, trials: number): number {
  return mean([...sheet.values()].flat().map(({ tokens }) => after(tokens, trials) ?? 0));
}

export function mostTrials(sheet: ObservationsByTask): number {
  return [...sheet.values()].flat().reduce((most, { grades }) => Math.max(most, grades.length), 1);
}

function after<T>(byTrial: readonly T[], trials: number): T | undefined {
  return byTrial[Math.min(trials, byTrial.length) - 1];
}
