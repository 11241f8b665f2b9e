import type { ConversationUpdate } from './conversation.js';
import type { Trace } from './trial.js';

/**
 * What to delete of one agent's data. `before` is when it was last written, in ISO 8601.
 * `conversation` is an id that may also have a state, outcomes or spans with no trajectory yet.
 */
export type PruneTarget =
  { before: string } | { trajectories: readonly string[]; conversation?: string } | 'everything';

export interface PruneOptions {
  /** Counts, and deletes nothing. */
  dryRun?: boolean;
  /** Also delete unfinished jobs that are not running. Run again, they start over, side effects included. */
  unfinished?: boolean;
  /** False leaves the files to a call of `scrub`, which can follow several prunes. */
  scrub?: boolean;
  /** Fingerprints by which a lesson can still tell the task of a trace that it came from. */
  marksOf(trace: Trace): string[];
  /** Words for which this holds are nobody's own, and stay in lessons and types. */
  isCommon?(words: string): boolean;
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
  /** The lessons and types that lost words, and the lessons that are no longer served for it. Absent if none did. */
  masked?: { lessons: string[]; types: string[]; quarantined: string[] };
  /** The copies from before a migration that were deleted, if there were any. */
  backups?: string[];
}

export interface AgentSize {
  agent: string;
  /** For an agent that a comparison or a proof made to keep its runs apart: whose job that was. */
  owner?: string;
  trajectories: number;
  /** They are not among the `trajectories`. Absent if there is none. */
  subAgents?: number;
  lessons: number;
  jobs: number;
}

export interface RecordedUpdate extends ConversationUpdate {
  /** This process saw its first turn, so it is no copy of a pruned conversation, however alike they begin. */
  isFromStart?: boolean;
}

export interface Upkeep {
  /** Every agent in the store, by name. */
  agents(): Promise<AgentSize[]>;
  /** Those with runs or lessons, less the ones that jobs made. It is quick, whatever their size. */
  agentNames(): Promise<string[]>;
  /** Works in short transactions, so others go on writing. If it is stopped, running it again finishes it. */
  prune(target: PruneTarget, options: PruneOptions): Promise<Pruned>;
  /** Clears what was deleted out of the store's files. */
  scrub(): Promise<void>;
  /** Whether a conversation's state, an outcome or a span is stored under this id. */
  holds(id: string): Promise<boolean>;
  hasPruned(): Promise<boolean>;
  /** Whether any of them repeats a run that was pruned. */
  wasPruned(traces: readonly Trace[]): Promise<boolean>;
  /** Deletes the spans of these OpenTelemetry traces, and refuses any more of them. */
  dropSpans(traces: readonly string[]): Promise<void>;
  /** Forgets what was pruned, so that it can be stored again. Gives the number of fingerprints that went. */
  readmit(): Promise<number>;
  /** Reads the whole store, and says what is wrong with it, if anything. */
  damage(): Promise<string | undefined>;
}
