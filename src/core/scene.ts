import type { JsonObject } from './json.js';
import type { Effect, ToolSchema } from './message.js';
import type { Scope } from './scope.js';
import type { Task } from './trial.js';
import type { Unrestored } from './unrestored.js';

export interface Tool extends ToolSchema {
  effect: Effect;
  /** Throw to reject the call: the agent reads the message. A result that is no string is sent as JSON. */
  run(input: JsonObject, scope: Scope): unknown;
}

/** A call whose effect outlasts the trial that made it. */
export interface LastingCall {
  name: string;
  arguments: JsonObject;
  effect: Effect;
  result: Promise<unknown>;
  /** Each place in the scene's state that it changed, with fingerprints of what stands there without it. */
  changes?: readonly { path: string; without: readonly string[] }[];
}

/** Whoever the agent talks to, in a task that is a conversation. */
export interface User {
  /** Their first message, where that is not the task's input. */
  opening?: string;
  /** Hears one reply of the agent. Gives nothing when they leave, which ends the attempt. */
  answer(reply: string, scope: Scope): string | undefined | Promise<string | undefined>;
}

/** The world of one attempt. */
export interface Scene {
  /** The system prompt. */
  instructions?: string;
  tools: readonly Tool[];
  /** Without one, the agent's first reply ends the attempt. */
  user?: User;
  /** A snapshot for evaluators, taken when the attempt ends, and around calls that are not repeated. It must survive JSON. */
  state?(): unknown;
  /** Our wrappers set this where they gave a call's earlier result, and the scene may lack what that call did. */
  unrestored?(): Unrestored | undefined;
  close?(): void | Promise<void>;
}

/** Opens a fresh scene. The same calls in the same order must leave it in the same state. */
export type Environment = (task: Task, scope: Scope) => Scene | Promise<Scene>;

/** The same scene with other tools. It may be an instance of a class, which a spread would strip of its methods. */
export function withTools(scene: Scene, tools: readonly Tool[]): Scene {
  const { instructions, user } = scene;
  return {
    instructions,
    user,
    tools,
    state: () => scene.state?.(),
    unrestored: () => scene.unrestored?.(),
    close: () => scene.close?.(),
  };
}
