import type { Intervention } from './intervention.js';
import type { Json } from './json.js';
import type { Exposure } from './lesson.js';
import type { Reference, Trace, Verdict } from './trial.js';

/** Text that we put in front of one of the user's messages. It stays there on every later turn. */
export interface Note {
  /** Names the message by what it says, since a host may drop earlier ones. */
  anchor: string;
  /** Empty where nothing was found for the message, so that it is not looked at again. */
  text: string;
  /** Those in `text`. They go after the message, and the rest in front of it. */
  directions?: readonly string[];
  exposures: readonly Exposure[];
  /** It was only recorded, and the agent did not see it. */
  shadow?: boolean;
  /** Where the anchor names a signed thinking block: the marks of the notes that stood before it. @internal */
  madeWith?: readonly string[];
}

/** What is known of a live trajectory, beside its steps. */
export interface ConversationState {
  /** The host's own name for it, or else ours. */
  id: string;
  notes: readonly Note[];
  /** Each with the message that its note stays beside. */
  interventions?: readonly (Intervention & { anchor?: string })[];
  /** The model's replies so far. */
  turns: number;
}

/** How a request with no name finds its conversation. */
export interface Continuation {
  /** A fingerprint of all its messages. */
  tip?: string;
  /** The provider's id for its latest reply. */
  reply?: string;
}

export interface ConversationUpdate extends Continuation {
  id: string;
  /** What is left out stays as it is stored. */
  state?: ConversationState;
  trace?: Trace;
  /** In place of `trace`, the id of one that is stored. */
  trajectory?: string;
}

export interface ConversationStore {
  /** All or none. A trace gets its conversation's exposures, and any outcome that came before it. */
  save(updates: readonly ConversationUpdate[]): Promise<void>;
  find(by: Continuation & { id?: string }): Promise<{ state?: ConversationState; trajectory?: string }>;
  /** `id` may also be a trajectory's. Gives the id of the one that got the verdict, or nothing where the verdict waits for one. */
  report(id: string, verdict: Verdict, reference?: Reference): Promise<string | undefined>;
}

export interface HeldSpan {
  trace: string;
  /** Unique within its trace. */
  id: string;
  conversation?: string;
  isRoot: boolean;
  value: Json;
}

/** Spans arrive in any order and some twice, so they are held until their trace is whole. */
export interface SpanStore {
  add(spans: readonly HeldSpan[]): Promise<void>;
  /** Traces with spans that have not been built. `at` is when the last came. */
  waiting(): Promise<{ trace: string; hasRoot: boolean; at: string }[]>;
  /** The spans of a trace and of the rest of its conversation, and a way to mark that trace's as built. */
  take(trace: string): Promise<{ values: Json[]; done(): Promise<void> }>;
  /** Removes built spans, unless their conversation has had one since that time. */
  forget(before: string): Promise<void>;
}
