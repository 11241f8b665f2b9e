import { BudgetExceeded, messageOf, Outage, UnknownOutcome, UsageError, Waiting } from '../../core/errors.js';

const failuresInARow = 3;

/** Lets a job go on past one piece of work that broke, and stops it when the rest would break too. */
export interface Breaker {
  /** Why no more work is started. */
  readonly stopped: string | undefined;
  /** For a reason that another process found. */
  stop(reason: string): void;
  /** Gives the work's result, or the reason why there is none. Only wrong usage throws. */
  attempt<T>(work: () => Promise<T>): Promise<T | { error: string; waits?: true }>;
}

export function breaker(signal: AbortSignal): Breaker {
  let reason: string | undefined;
  let failures = 0;
  const stopped = (): string | undefined => (signal.aborted ? 'Interrupted.' : reason);

  return {
    get stopped() {
      return stopped();
    },
    stop(given) {
      reason ??= given;
    },
    async attempt(work) {
      if (stopped()) return { error: 'Not attempted.' };
      try {
        const result = await work();
        failures = 0;
        return result;
      } catch (error) {
        if (signal.aborted) return { error: 'Interrupted.' };
        if (error instanceof UsageError) throw error;
        if (error instanceof Waiting) return { error: error.message, waits: true };
        const lasting =
          error instanceof BudgetExceeded ||
          error instanceof UnknownOutcome ||
          (error instanceof Outage && !error.passing);
        if (lasting) reason ??= messageOf(error);
        if (error instanceof Outage) failures++;
        if (error instanceof Outage && failures >= failuresInARow) {
          reason ??= `A service was unavailable ${failures} times in a row. The last error was: ${messageOf(error)}`;
        }
        return { error: messageOf(error) };
      }
    },
  };
}
