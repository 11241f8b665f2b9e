import type { Intervention, Move } from './intervention.js';
import { fingerprint, type Json } from './json.js';
import type { Message, ToolCall, ToolSchema, Usage } from './message.js';

/** What the agent is asked to do. It never holds the answer. */
export interface Task {
  /** Unique only within the benchmark or file that it came from. */
  id?: string;
  input: string;
  /** Its input in its benchmark's list, where an opening has taken the place of that. */
  listedAs?: string;
}

export interface Step extends Message {
  /** The 0-based place in the source's own message list. Steps cut from one message share it. */
  index: number;
  /** Which agent or person, where there are several. */
  speaker?: string;
  reasoning?: string;
  /** ISO 8601. */
  at?: string;
  /** A harness wrote this under the user's role, so it is not the task and not a person's word. */
  injected?: boolean;
  /** On text that was cut from around the next step: the whole message, by which a store knows the run. */
  whole?: string;
  /** This result says that a person refused or cancelled the call. `reason` is in their own words, if they gave any. */
  declined?: { reason?: string };
  /** A harness wrote this to say that a person stopped the agent here. */
  interruption?: boolean;
}

/** Why a trajectory stopped. Finished does not mean correct. */
export type Ending = 'finished' | 'step-limit' | 'stuck' | 'cut-off' | 'refused' | 'crashed';

/** One attempt at a task. */
export interface Trajectory {
  task: Task;
  steps: readonly Step[];
  output: string;
  ending?: Ending;
  tools?: readonly ToolSchema[];
  usage?: Usage;
  model?: string;
  tags?: readonly string[];
  interventions?: readonly Intervention[];
  /** What a search had tried by the end of this attempt. */
  tree?: readonly SearchNode[];
}

/** A thought or an action. */
export interface SearchNode {
  /** A place in the same list. Absent for a first step. */
  parent?: number;
  text: string;
  /** From 0 to 1. */
  value: number;
  visits?: number;
  /** It is on the way to this attempt. */
  chosen?: boolean;
}

/** An `oracle` knows the right answer; a `tool` runs something; a `model` or a `person` gives an opinion. */
export type Judge = 'oracle' | 'tool' | 'model' | 'person';

export interface Verdict {
  /** Null when the judge cannot tell. */
  passed: boolean | null;
  judge: Judge;
  /** Which model or person. */
  by?: string;
  /** `learn` had a model give it to a run that had none. Any other verdict overrules it, and detectors ignore it. */
  provisional?: boolean;
  /** A grade that the agent's own check stood apart from. Its feedback is as secret as a reference. */
  hidden?: boolean;
  score?: number;
  /** A check's feedback is shown to the agent and the reflector, so it must not give the answer away. */
  feedback?: string;
  /** Named requirements, and whether each was met. */
  constraints?: Readonly<Record<string, boolean>>;
  /** Requirements that apply, and that another's failure kept from being checked. */
  unchecked?: readonly string[];
  /** In a conversation, each request that went wrong, where the judge knows them. */
  derailments?: readonly Derailment[];
}

export interface Derailment {
  /** Equal for those that break the same rule. */
  kind: string;
  /** How many more replies the agent needed to put it right. Absent if it never did. */
  turnsToCorrection?: number;
}

/** Advice on one failed trajectory, for the next try at that task. */
export interface Reflection {
  text: string;
  /** It is SaMuLe's micro level, so `learn` need not pay for that again. */
  micro?: boolean;
  /** The name of the failure type, where the reflector gave one. */
  type?: string;
  /** Where it was written in the middle of a conversation. */
  move?: Move;
}

export interface Trial {
  trajectory: Trajectory;
  verdict: Verdict;
  /** The scene's final state. */
  state?: unknown;
  reflection?: Reflection;
  /** Set where it did not follow the reflection of the trial before it, but this one. */
  retried?: Pick<Trial, 'trajectory' | 'reflection'>;
}

/** One valid answer to a task. Only diagnosis may read it. */
export interface Reference {
  calls?: readonly Pick<ToolCall, 'name' | 'arguments'>[];
  output?: string;
  /** Strings that the agent has to say at some point. */
  mentions?: readonly string[];
}

/** A trajectory with all that is known about it: what readers yield and the store keeps. */
export interface Trace {
  source: Source;
  trajectory: Trajectory;
  /** The grade, where the source has one. Never guessed. */
  verdict?: Verdict;
  reference?: Reference;
  /** Labels that only our own measurements read, such as the rule that was broken. Never shown to a model. */
  hidden?: Json;
}

export interface Source {
  format: string;
  /** The set that the task's id belongs to: a benchmark's name, or a fingerprint of the agent's set-up. */
  collection?: string;
  /** The source's own name for this trajectory. Sources reuse ids, so it alone identifies nothing. */
  id?: string;
  /** For a sub-agent, the `id` of the trajectory that called it. */
  parent?: string;
  /** Which attempt at the task, as the source numbers them. */
  trial?: number;
  file?: string;
  /** The working folder that a coding agent's log names, which tells its project. */
  folder?: string;
  /** A hash of the end user's id, where the source names one. It is no part of a run's identity. */
  user?: string;
  /** For a retry: the `conductOf` the trial that had failed, and the newest reflection that was in view. */
  retry?: { of: string; reflection: Reflection };
}

/** A sub-agent is part of its caller's run. It is read like any other, and never counted as a run. */
export const isSubAgent = ({ source }: { source: Source }): boolean => source.parent !== undefined;

/** Equal for attempts that said and did the same. */
export function conductOf({ steps, output }: Trajectory): string {
  const said = steps.map(({ text, calls }) => [text, calls?.map((call) => [call.name, call.arguments])]);
  return fingerprint([output, said], 8);
}

export function numbered(messages: readonly Message[]): Step[] {
  return messages.map((message, index) => ({ ...message, index }));
}
