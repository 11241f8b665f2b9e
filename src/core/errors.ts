/**
 * The root of everything that we throw. Its message names the cause and the fix.
 * None of these is ever a verdict: they pass through every loop and nothing learns from them.
 */
export class UnrepeatError extends Error {
  override name = this.constructor.name;
}

/** The caller asked for something that cannot be meant. The command line exits with 2. */
export class UsageError extends UnrepeatError {}

/** `rejected` is a bad key, model name or request. Waiting mends every kind but that and `quota`. */
export type OutageKind = 'throttled' | 'quota' | 'overloaded' | 'timeout' | 'unreachable' | 'rejected';

/** A service gave no answer, which says nothing about the agent. */
export class Outage extends UnrepeatError {
  readonly kind: OutageKind;
  readonly retryAfterMs?: number;

  constructor(kind: OutageKind, message: string, options: ErrorOptions & { retryAfterMs?: number } = {}) {
    super(message, options);
    this.kind = kind;
    this.retryAfterMs = options.retryAfterMs;
  }

  get passing(): boolean {
    return this.kind !== 'quota' && this.kind !== 'rejected';
  }
}

export class ContextOverflow extends UnrepeatError {}

/** A model answered twice, and neither answer could be used. The item is dropped and the rest go on. */
export class UnusableReply extends UnrepeatError {
  readonly kind: 'refusal' | 'cut-off' | 'malformed' | 'repetitive';

  constructor(kind: UnusableReply['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

export class BudgetExceeded extends UnrepeatError {}

/** A request was written to a batch file, and has no reply yet. The same work goes on once it has. */
export class Waiting extends UnrepeatError {}

/** A call with side effects was started by a process that then died. Only a person can say if it happened. */
export class UnknownOutcome extends UnrepeatError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
