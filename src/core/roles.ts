import type { Message } from './message.js';
import type { Reply } from './model.js';
import type { LastingCall, Scene } from './scene.js';
import type { Scope } from './scope.js';
import type { Reflection, Task, Trajectory, Trial, Verdict } from './trial.js';
import type { Unrestored } from './unrestored.js';

/** Similar tasks that went right, in two forms. */
export interface Examples {
  text: string;
  /** One for each task. */
  conversations: readonly (readonly Message[])[];
}

/** What an actor is given beside its task. */
export interface Context extends Scope {
  /** Lessons and reflections, as text for the prompt. Empty when there are none. */
  advice: string;
  /** Their text is part of `advice`. Our actors show the model the turns in its place. @internal */
  examples?: Examples;
  /** Reflections on this task that were written before this call, perhaps by another process. */
  reflections: readonly Reflection[];
  scene: Scene;
  /** Set by strategies that vary it. */
  temperature?: number;
  /** Our actors get each reply through this, where a strategy has set it. */
  oversee?: Overseer;
  /** Puts the advice in another form, for the model's eyes only. Our actors pass each request through it. */
  retell?: (messages: readonly Message[]) => readonly Message[];
  /** Those of this task so far, which all the loops around an actor share. */
  lasting?: Set<LastingCall>;
}

/** Stands between an actor and its model. It may add to the messages, and ask more than once. */
export type Overseer = (
  messages: readonly Message[],
  ask: (messages: readonly Message[], scope: Scope) => Promise<Reply>,
  scope: Scope,
) => Promise<Reply>;

export interface Attempt extends Omit<Trajectory, 'task'> {
  /** The scene's final state. */
  state?: unknown;
  /** Set where that state may lack what a call did, which leaves the attempt with no verdict. */
  unrestored?: Unrestored;
  /** Where a strategy made several tries: all of them, in order. */
  trials?: readonly Trial[];
}

/** Attempts a task. Doing it badly is a result; a throw means that no fair attempt was made. */
export type Actor = (task: Task, context: Context) => Promise<Attempt>;

/** Takes an actor and returns an actor, so strategies nest. */
export type Strategy = (actor: Actor) => Actor;

export interface EvaluatorContext extends Scope {
  /** The scene's final state. */
  state?: unknown;
}

export type Evaluator = (trajectory: Trajectory, context: EvaluatorContext) => Promise<Verdict>;

/** Reads the trials of one task, of which the last has just failed. Gives nothing when it has no usable advice. */
export type Reflector = (trials: readonly Trial[], context: Context) => Promise<Reflection | undefined>;

export function withAdvice(context: Context, advice: string | undefined): Context {
  return advice ? { ...context, advice: [context.advice, advice].filter(Boolean).join('\n\n') } : context;
}

export function trajectoryOf(task: Task, attempt: Attempt): Trajectory {
  const { steps, output, ending, tools, usage, model, tags, interventions, tree } = attempt;
  return { task, steps, output, ending, tools, usage, model, tags, interventions, tree };
}
