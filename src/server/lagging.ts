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

/**
 * Gives slow work's latest result without waiting long for a new one. `basis` names the state that it depends on.
 * Work that fails keeps its last result.
 */
export function lagging<Value>(work: () => Promise<Value>, onError: (error: unknown) => void) {
  let last: { value?: Value; basis?: string } = {};
  let due = { changed: 0, unchanged: 0 };
  let running: Promise<void> | undefined;

  async function redo(basis: string): Promise<void> {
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
    if (!running && Date.now() >= due[basis === last.basis ? 'unchanged' : 'changed']) {
      running = Promise.resolve(basis).then(redo);
      await Promise.race([running, sleep(waitMs, undefined, { ref: false })]);
    }
    return { value: last.value, isCurrent: basis === last.basis };
  };
}
