import type { Exposure } from './lesson.js';
import type { ToolCall } from './message.js';

/** What should happen next in a conversation, the gravest last. `check` means with a tool, and `escalate` to a person. */
export const moves = ['go-on', 'check', 'ask-user', 'change-plan', 'escalate', 'stop'] as const;
export type Move = (typeof moves)[number];

/**
 * - `stopped`: the agent was told why, and asked again.
 * - `overridden`: the agent insisted, and the call went through.
 * - `approved`: a person let it through.
 * - `recorded`: it fired where it may not act: in shadow, while withheld, or on a reply that cannot be taken back.
 * - `error`: it could not be evaluated, and the call went through.
 */
export type CheckOutcome = 'stopped' | 'overridden' | 'approved' | 'recorded' | 'error';

/** What a reflection, a guard or a check did in the middle of a conversation. It is no step, so nothing learns from it. */
export interface Intervention {
  /** The index of the agent's step that it came before. */
  step: number;
  /** The name of a trigger, the kind of a guard, or `check`. */
  cause: string;
  /** What was seen. A reflector reads only its first line, and the rest is for people. */
  sign: string;
  /** What the agent was told. Empty where it was told nothing. */
  note: string;
  move: Move;
  /** The call that a guard or a check saw. Where there is a note, it was held back and never ran. */
  call?: Pick<ToolCall, 'name' | 'arguments'>;
  check?: { lesson: string; version: number; outcome: CheckOutcome };
  exposures?: readonly Exposure[];
}

export const isReflection = ({ call, check }: Intervention): boolean => !call && !check;
