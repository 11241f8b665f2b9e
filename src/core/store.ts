import type { CatalogueStore } from './catalogue.js';
import type { ConversationStore, SpanStore } from './conversation.js';
import type { ExperimentStore } from './experiment.js';
import type { JobStore } from './job.js';
import type { Exposure, Lesson, LessonDraft, LessonStatus, Reach } from './lesson.js';
import type { ProofStore } from './proof.js';
import type { Diagnosis, FailureType, Revision, TaxonomyVersion } from './taxonomy.js';
import type { Reflection, Task, Trace, Verdict } from './trial.js';
import type { Upkeep } from './upkeep.js';

/** Everything that one agent keeps. Many processes may share it. Secrets are redacted on the way in. */
export interface Store {
  traces: TraceStore;
  reflections: ReflectionStore;
  taxonomy: TaxonomyStore;
  lessons: LessonStore;
  proofs: ProofStore;
  vectors: VectorStore;
  /** @internal */
  conversations: ConversationStore;
  /** @internal */
  outcomes: OutcomeStore;
  /** @internal */
  spans: SpanStore;
  /** @internal */
  jobs: JobStore;
  /** @internal */
  upkeep: Upkeep;
  /** @internal */
  catalogue: CatalogueStore;
  /** @internal */
  experiments: ExperimentStore;
  /** Where the agent's files are kept, beside the store. It may not exist yet. */
  folder: string;
  /** What another agent keeps in the same place. It shares this connection, so close only one of them. */
  forAgent(name: string): Store;
  close(): Promise<void>;
}

export interface StoredTrace extends Trace {
  id: string;
  /** Equal for trials of one task, and for nothing else. */
  taskKey: string;
}

/** What lists and counts need of a trace. It is kept apart from the steps, so it is cheap to read. */
export interface TraceHead extends Pick<StoredTrace, 'id' | 'taskKey' | 'source' | 'verdict'> {
  /** The source's own name for the task. */
  task?: string;
  model?: string;
  tags?: readonly string[];
  /** When it began, or else when it was stored. ISO 8601 in UTC. */
  at: string;
  /** Every verdict given and not taken back, oldest first. */
  verdicts: readonly Verdict[];
}

/** Where a trace stands in the order in which the store reads. */
export type TracePosition = Pick<StoredTrace, 'taskKey' | 'id'>;

/** Both ends are included. */
export interface Stretch {
  first: TracePosition;
  last: TracePosition;
}

export interface TraceFilter {
  /** @internal */
  stretch?: Stretch;
  ids?: readonly string[];
  idPrefix?: string;
  taskKey?: string;
  passed?: boolean | null;
}

export interface TraceStore {
  /**
   * All or none. A trace that is already there changes nothing, and one that continues a stored
   * trajectory updates it. Results are in the order given. One that was `pruned` before is left out, and its
   * id is empty. An attempt of our own actors counts as new, unless it is `imported`.
   */
  add(
    traces: readonly Trace[],
    options?: { imported?: boolean },
  ): Promise<{ id: string; change: 'added' | 'grown' | 'none' | 'pruned' }[]>;
  /** Page by page, with the trials of a task next to each other, in an order that is always the same. */
  read(filter?: TraceFilter): AsyncIterable<StoredTrace>;
  /** In the same order. */
  heads(filter?: TraceFilter): AsyncIterable<TraceHead>;
  /** All that is stored, sub-agents included. */
  count(): Promise<{ passed: number; failed: number; unknown: number }>;
  /** The same without the sub-agents. It reads every head. @internal */
  countRuns(): Promise<{ passed: number; failed: number; unknown: number }>;
  /** Appends. The verdict that counts is a person's, else a grade, else a check; the latest among equals. */
  judge(id: string, kind: 'check' | 'grade', verdict: Verdict): Promise<void>;
  /** Takes back the latest verdict that a person gave, by appending a withdrawal. @internal */
  withdraw(id: string): Promise<void>;
}

/** @internal */
export interface OutcomeStore {
  /** Applies every waiting outcome whose run is stored, and counts the ids that still match none. */
  match(): Promise<{ unmatched: number }>;
}

export interface ReflectionStore {
  /** The same text for the same task is kept once. */
  add(task: Task, reflection: Reflection): Promise<void>;
  /** The newest `limit`, oldest first. */
  latest(task: Task, limit: number): Promise<Reflection[]>;
  /** Those whose tasks best match any words of the text, best first. */
  search(text: string, limit: number): Promise<(Reflection & { input: string })[]>;
}

export interface TaxonomyStore {
  /** In the order of their ids, those that were merged away included. */
  types(): Promise<FailureType[]>;
  /** For code and models. It adds types and rewords them, and never undoes what a person did. */
  saveTypes(types: readonly FailureType[]): Promise<void>;
  /** Reads and writes in one step, and returns every type. It makes a version only if something changed. */
  revise(change: (types: readonly FailureType[]) => Revision): Promise<FailureType[]>;
  /** Oldest first. */
  history(): Promise<TaxonomyVersion[]>;
  diagnoses(trajectories?: readonly string[]): Promise<Diagnosis[]>;
  /** Each replaces what its author said of its trajectory before. */
  saveDiagnoses(diagnoses: readonly Diagnosis[]): Promise<void>;
  /** Removes a person's diagnosis, so that code's and a model's count again. @internal */
  dropLabels(trajectory: string): Promise<void>;
}

export interface LessonStore {
  /** The latest version of each. */
  list(statuses?: readonly LessonStatus[]): Promise<Lesson[]>;
  /** Where the id is taken, that lesson is returned unchanged. */
  add(id: string, draft: LessonDraft & { version?: number }): Promise<Lesson>;
  /** Makes the next version, and throws if someone else has made it first. A new `when` or `rule` drops the old logic. */
  edit(lesson: Lesson, change: Partial<LessonDraft & Pick<Lesson, 'restores'>>): Promise<Lesson>;
  versions(id: string): Promise<Lesson[]>;
  /** Every version of every lesson, with when it was made, by id and then by version. */
  history(): Promise<(Lesson & { at: string })[]>;
  /** The best matches for any words of the text, best first. */
  search(text: string, limit: number, statuses?: readonly LessonStatus[]): Promise<Lesson[]>;
  /** Those that recall has to read for every request, since no search would find them. @internal */
  unsearched(statuses: readonly LessonStatus[]): Promise<Lesson[]>;
  /** @internal */
  expose(trajectory: string, exposures: readonly Exposure[]): Promise<void>;
  exposures(trajectory: string): Promise<Exposure[]>;
  /** It reads every exposure. @internal */
  reach(): Promise<Reach[]>;
  /** Whether a holdout has begun to measure it. @internal */
  wasDrawn(id: string): Promise<boolean>;
}

export interface Nearness {
  limit: number;
  /** The least cosine that counts. */
  floor: number;
  statuses: readonly LessonStatus[];
}

/** Lessons' embeddings, by the embedder's name. All have length 1. */
export interface VectorStore {
  /** Lessons whose latest version has none, in the order of their ids, from after the one given. */
  missing(embedder: string, statuses: readonly LessonStatus[], after: string): Promise<Lesson[]>;
  put(embedder: string, vectors: readonly { lesson: Lesson; vector: Float32Array }[]): Promise<void>;
  /** Best first. Among many lessons it may miss one. */
  nearest(embedder: string, vector: Float32Array, nearness: Nearness): Promise<Lesson[]>;
}
