import { setTimeout as sleep } from 'node:timers/promises';

export interface LatestResult<Value> {
  /** Absent until the work has first been done. */
  value?: Value;
  /** False where things have changed since, so that it is worth asking again. */
  isCurrent: boolean;
}

const waitMs = 100;
/** Work rests for so many times as long as it took: after a change, and with none that we can see. */
const rests = { changed: 5, unchanged: 100 };
/** Work that is quicker than this needs no rest after a change. */
const quickMs = 500;
/** The longest that work is put off for a basis that keeps changing. */
const mostDelayMs = 30_000;

/**
 * Gives slow work's latest result without waiting long for a new one. `basis` names the state that it depends on.
 * Work that fails keeps its last result. With `settleMs`, it starts only once a basis has held for so long, or
 * after a while, so that it does not start again and again during an import.
 */
export function lagging<Value>(work: () => Promise<Value>, onError: (error: unknown) => void, settleMs = 0) {
  let last: { value?: Value; basis?: string } = {};
  let due = { changed: 0, unchanged: 0 };
  let running: Promise<void> | undefined;
  let asked: { basis: string; at: number; firstAt: number } | undefined;

  function hasSettled(basis: string): boolean {
    const now = Date.now();
    if (asked?.basis !== basis) asked = { basis, at: now, firstAt: asked?.firstAt ?? now };
    return now - asked.at >= settleMs || now - asked.firstAt >= mostDelayMs;
  }

  async function redo(basis: string): Promise<void> {
    asked = undefined;
    const start = Date.now();
    try {
      last = { value: await work(), basis };
    } catch (error) {
      onError(error);
    }
    const now = Date.now();
    const took = Date.now() - start;
    due = {
      changed: now + rests.changed * Math.max(0, took - quickMs),
      unchanged: now + rests.unchanged * took,
    };
    running = undefined;
  }

  return async (basis: string): Promise<LatestResult<Value>> => {
    if (!running && Date.now() >= due[basis === last.basis ? 'unchanged' : 'changed'] && hasSettled(basis)) {
      running = Promise.resolve(basis).then(redo);
      await Promise.race([running, sleep(waitMs, undefined, { ref: false })]);
    }
    return { value: last.value, isCurrent: basis === last.basis };
  };
}
