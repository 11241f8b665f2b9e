import type { Emit } from '../../core/events.js';

/** Runs one whole program, with nothing left from the one before. Throws only when the sandbox itself is broken. */
export type Sandbox = (program: string, options?: RunOptions) => Promise<Execution>;

export interface RunOptions {
  /** Of processor time where the system reports it, so that a busy machine fails no correct program. */
  seconds?: number;
  signal?: AbortSignal;
  /** Is told when an interpreter has to be installed first. */
  emit?: Emit;
}

export type Limit = 'time' | 'memory' | 'output';

export interface Execution {
  /** `finished` means that it ran to its end, and a limit that it was stopped there. */
  ending: 'finished' | 'error' | Limit;
  /** Standard output and standard error. */
  output: string;
  /** For every ending but `finished`. */
  error?: string;
}

export const limits = { seconds: 10, memoryBytes: 256 * 2 ** 20, outputBytes: 2 ** 20, errorLength: 2000 };

const reasons: Record<Limit, string> = {
  time: 'It ran out of time.',
  memory: 'It ran out of memory.',
  output: 'It printed too much.',
};

export function stoppedAt(limit: Limit, output = ''): Execution {
  return { ending: limit, output, error: reasons[limit] };
}
