import { mean } from './paired-interval.js';

/** Over k runs of a task drawn from those made, as a mean over tasks. Both are unbiased. */
export interface PassK {
  k: number;
  /** pass^k: the chance that all of them pass (Yao et al., 2024). */
  all: number;
  /** pass@k: the chance that any does (Chen et al., 2021). */
  any: number;
}

const largestK = 8;

/** Each task has an outcome for each of its runs. Gives nothing unless every task has several. */
export function passK(tasks: readonly (readonly boolean[])[]): PassK[] | undefined {
  const fewest = tasks.reduce((least, runs) => Math.min(least, runs.length), largestK);
  if (tasks.length === 0 || fewest < 2) return undefined;
  const allAre = (outcome: boolean, k: number): number =>
    mean(tasks.map((runs) => drawing(k, runs.filter((run) => run === outcome).length, runs.length)));
  return Array.from({ length: fewest }, (_, at) => ({
    k: at + 1,
    all: allAre(true, at + 1),
    any: 1 - allAre(false, at + 1),
  }));
}

/** C(some, k) / C(all, k). */
function drawing(k: number, some: number, all: number): number {
  if (k === 0) return 1;
  if (some === 0) return 0;
  return (some / all) * drawing(k - 1, some - 1, all - 1);
}
