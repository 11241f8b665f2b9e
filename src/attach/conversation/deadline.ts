import { UnrepeatError } from '../../core/errors.js';

/** Gives the work's result, or nothing. It never throws. */
export type WithinDeadline = <Result>(work: () => Promise<Result>) => Promise<Result | undefined>;

const restMs = { first: 1000, most: 30_000 };

/**
 * Keeps a host from waiting on something that is broken. After a failure, or a wait of `waitMs`, callers get
 * nothing at once, and the work that failed is tried in the background until it succeeds in time. So it must only read.
 */
export function deadlineFor(
  name: string,
  waitMs: number,
  onFailure: (error: unknown) => void,
  signal: AbortSignal,
): WithinDeadline {
  let isWell = true;

  async function attempt<Result>(work: () => Promise<Result>, rested = 0): Promise<Result | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(
        () => reject(new UnrepeatError(`${name} did not answer within ${waitMs} ms.`)),
        waitMs,
      );
    });
    const working = Promise.resolve().then(work);
    try {
      const result = await Promise.race([working, late]);
      if (rested > 0) isWell = true;
      return result;
    } catch (error) {
      const rest = Math.min(restMs.most, 2 * rested || restMs.first);
      const retry = (): void => {
        if (!signal.aborted) void attempt(work, rest);
      };
      const again = (): void => {
        setTimeout(retry, rest).unref();
      };
      // One series of tries at a time, and none while the last still hangs.
      if (isWell || rested > 0) void working.then(again, again);
      isWell = false;
      if (!signal.aborted) onFailure(error);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  return async (work) => (isWell ? attempt(work) : undefined);
}
