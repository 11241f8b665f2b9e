import type { Exposure } from './lesson.js';
import type { ToolCall } from './message.js';

/** What should happen next in a conversation, the gravest last. `check` means with a tool, and `escalate` to a person. */
export const moves = ['go-on', 'check', 'ask-user', 'change-plan', 'escalate', 'stop'] as const;
export type Move = (typeof moves)[number];

/** What a reflection or a guard did in the middle of a conversation. It is no step, so nothing learns from it. */
export interface Intervention {
  /** The index of the agent's step that it came before. */
  step: number;
  /** The name of a trigger, or the kind of a guard. */
  cause: string;
  /** What was seen. A reflector reads only its first line, and the rest is for people. */
  sign: string;
  /** What the agent was told. Empty where it was told nothing. */
  note: string;
  move: Move;
  /** The call that a guard saw. Where there is a note, it was held back and never ran. */
  call?: Pick<ToolCall, 'name' | 'arguments'>;
  exposures?: readonly Exposure[];
}
