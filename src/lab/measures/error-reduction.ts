import { unique } from '../../core/lists.js';
import type { Trace } from '../../core/trial.js';
import { findingsIn } from '../../learn/examine/findings-in.js';
import { type Interval, wilson } from '../../platform/statistics/wilson.js';

/** SaMuLe's error reduction rate, over the first retry of each task. Its interval takes errors to be independent. */
export interface ErrorReduction extends Interval {
  retries: number;
  /** Errors in the first attempts, those of them that the retry lacks, and those that only the retry has. */
  errors: number;
  removed: number;
  introduced: number;
  rate: number;
}

/** The detectors' types and the constraints not met. A failure with neither has one error, so that a pass removes it. */
export function errorsIn({ trajectory, reference, verdict }: Omit<Trace, 'source'>): string[] {
  if (verdict?.passed !== false) return [];
  const unmet = Object.entries(verdict.constraints ?? {}).flatMap(([name, met]) => (met ? [] : name));
  const errors = unique([...unmet, ...findingsIn({ trajectory, reference }).map(({ type }) => type.id)]);
  return errors.length > 0 ? errors : ['unexplained'];
}

/** Each task has a list of errors for each trial. Gives nothing where no failed attempt was retried. */
export function errorReduction(
  tasks: readonly (readonly (readonly string[])[])[],
): ErrorReduction | undefined {
  const counts = { retries: 0, errors: 0, removed: 0, introduced: 0 };
  for (const [before, after] of tasks) {
    if (!before?.length || !after) continue;
    counts.retries++;
    counts.errors += before.length;
    counts.removed += before.filter((error) => !after.includes(error)).length;
    counts.introduced += after.filter((error) => !before.includes(error)).length;
  }
  const { removed, errors } = counts;
  return errors > 0 ? { ...counts, rate: removed / errors, ...wilson(removed, errors) } : undefined;
}
