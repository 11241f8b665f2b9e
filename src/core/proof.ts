/** `no-effect` is a difference shown to be too small to matter. `open` is not enough evidence. */
export type Decision = 'helps' | 'harms' | 'no-effect' | 'open';

/** The share that succeeds with a lesson less the share without, and its 90% interval. */
export interface Lift {
  difference: number;
  low: number;
  high: number;
}

/** Fingerprints of the parts that all of some runs have, and the most other parts that any of them has. */
export interface Outline {
  shared: readonly string[];
  others: number;
}

/** What the agent was made of when a proof was made. */
export interface SetUp {
  models: readonly string[];
  /** By line. */
  prompt: Outline;
  tools: Outline;
}

export interface Sides<Value = number> {
  with: Value;
  without: Value;
}

export interface Changes {
  pairs: number;
  fixed: number;
  broken: number;
}

/** A task that went right without a lesson and wrong with it, and what the agent did each time. */
export interface Breakage extends Sides<string> {
  input: string;
}

interface Measured {
  id: string;
  /** One lesson, or those that were tested as a set. */
  lessons: readonly { id: string; version: number }[];
  /** ISO 8601. */
  at: string;
  decision: Decision;
  lift: Lift;
  /** For "it helps", before the correction for other lessons. */
  p: number;
  /** Why it was not promoted although the mean is in its favour. */
  held?: string;
  /** About how many more pairs, or live outcomes, would settle an open question. */
  needed: number | null;
  passed: Sides;
  setUp: SetUp;
}

/** Each task, or each recorded moment, was tried once with the lesson and once without. */
export interface PairedProof extends Measured {
  way: 'replay' | 'tasks';
  pairs: number;
  /** Names of tasks. */
  fixed: readonly string[];
  broken: readonly string[];
  /** Pairs in which a side could not be judged. They count as ties. */
  unclear: number;
  /** By what a task needs, where its right answer is known. */
  needs: Record<'action' | 'refusal', Changes>;
  /** For a replay: the moments from failed runs, and those from passed ones. */
  moments?: Record<'failed' | 'passed', Changes>;
  /** Runs with the failure type that it aims at. */
  mistakes?: Sides;
  /** The mean for a run, where the agent reports any. */
  tokens: Sides;
  /** Against a placebo, in place of nothing. */
  overPlacebo?: Lift;
  breakages: readonly Breakage[];
  /** The marks of the tasks that were tried. A lesson that is rewritten from this proof never meets them again. */
  tried: readonly string[];
}

/** Conversations got the lesson, or went without, at random. */
export interface LiveProof extends Measured {
  way: 'live';
  /** Conversations that have an outcome, and those that have none yet. */
  outcomes: Sides;
  missing: Sides;
  /** The difference if every missing outcome went against the lesson, and if every one went for it. */
  ifMissing: { low: number; high: number };
  /** `possible`: the missing outcomes could turn the answer round. `likely`: they also go missing more on one side. */
  bias: 'none' | 'possible' | 'likely';
}

export type Proof = PairedProof | LiveProof;

/** A lesson's version in a conversation where chance decided whether it was shown. */
export interface Draw {
  trajectory: string;
  lesson: string;
  version: number;
  shown: boolean;
  probability: number;
  /** Null until an outcome arrives. */
  passed: boolean | null;
  /** When its first outcome arrived, or else when it was stored. */
  at: string;
}

export interface ProofStore {
  /** Replaces any with the same id. */
  put(proof: Proof): Promise<void>;
  /** Oldest first. */
  list(): Promise<Proof[]>;
  /** Page by page, with a conversation's draws next to each other. An outcome that `learn` had a model guess is none. */
  draws(): AsyncIterable<Draw>;
}
