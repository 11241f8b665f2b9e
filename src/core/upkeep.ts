import type { Trace } from './trial.js';

/** What to delete of one agent's data. `before` is when it was last written, in ISO 8601. */
export type Doomed = { before: string } | { trajectories: readonly string[] } | 'everything';

export interface PruneOptions {
  /** Counts, and deletes nothing. */
  dryRun?: boolean;
  /** Also delete unfinished jobs that are not running. Run again, they start over, side effects included. */
  unfinished?: boolean;
  /** Fingerprints by which a lesson can still tell the task of a trace that it came from. */
  marksOf(trace: Trace): string[];
  signal?: AbortSignal;
}

export interface Pruned {
  trajectories: number;
  reflections: number;
  /** Jobs whose journal was deleted, and unfinished ones whose journal was kept. */
  journals: number;
  unfinishedJobs: number;
  /** Jobs that a process is working on, which are always kept. */
  runningJobs: number;
  /** The ids of lessons that lost evidence, or with `everything`, that were deleted. */
  lessons: string[];
}

export interface AgentSize {
  agent: string;
  /** For an agent that a comparison or a proof made to keep its runs apart: whose job that was. */
  owner?: string;
  trajectories: number;
  lessons: number;
  jobs: number;
}

export interface Upkeep {
  /** Every agent in the store, by name. */
  agents(): Promise<AgentSize[]>;
  /** Works in short transactions, so others go on writing. If it is stopped, running it again finishes it. */
  prune(doomed: Doomed, options: PruneOptions): Promise<Pruned>;
}
