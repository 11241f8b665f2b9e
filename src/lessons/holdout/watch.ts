import { messageOf } from '../../core/errors.js';
import type { Store } from '../../core/store.js';
import { reviewLive } from './review.js';

const leastMs = 10_000;
/** A review that took longer waits longer, so that reviews take at most a hundredth of the time. */
const restFactor = 100;

/** Gives a function to call whenever there is traffic. Now and then it reviews the holdout, and nobody waits for that. */
export function watching(open: () => Promise<Store>, warn: (message: string) => void, signal: AbortSignal) {
  let next = 0;
  let hasWarned = false;

  async function review(): Promise<void> {
    const store = await open();
    const start = Date.now();
    for (const { id, status, reason } of await reviewLive(store))
      if (status === 'retired') warn(`Lesson ${id} was retired. ${reason}`);
    next = Date.now() + Math.max(leastMs, restFactor * (Date.now() - start));
    hasWarned = false;
  }

  return (): void => {
    if (Date.now() < next || signal.aborted) return;
    next = Infinity;
    review().catch((error) => {
      // Losing a race to another process, which has just made the same change, is no trouble.
      const isRace = /has changed since version/.test(messageOf(error));
      if (!hasWarned && !isRace && !signal.aborted) warn(`Could not review the holdout: ${messageOf(error)}`);
      [next, hasWarned] = [Date.now() + leastMs, !isRace];
    });
  };
}
