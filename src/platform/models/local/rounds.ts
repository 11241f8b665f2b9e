import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

/**
 * Decides who has the engine. On a CPU, four tokens in one batch cost little more than one, but
 * calls left to themselves fall out of step and are decoded in small, alternating batches.
 */
export interface Schedule {
  /** Reads a prompt. These go first and one at a time, so each can take its prefix from the one before. */
  alone<T>(work: () => Promise<T>): Promise<T>;
  /** Decodes one token, in a round with all the others that are waiting. */
  together<T>(work: () => Promise<T>): Promise<T>;
}

/** A caller whose reply has just ended is often back this soon with its next request. */
const graceMs = 30;

export function schedule(): Schedule {
  const queue = new PQueue({ concurrency: 1 });
  const waiting: (() => Promise<void>)[] = [];
  let lastRound = 0;
  let scheduled = false;

  async function round(): Promise<void> {
    await nextTick();
    if (waiting.length < lastRound) await sleep(graceMs);
    lastRound = waiting.length;
    if (queue.size > 0) {
      void queue.add(round, { priority: -1 });
      return;
    }
    scheduled = false;
    await Promise.all(waiting.splice(0).map((start) => start()));
  }

  return {
    alone: (work) => queue.add(work),
    together: (work) =>
      new Promise((resolve, reject) => {
        waiting.push(() => work().then(resolve, reject));
        if (!scheduled) queue.add(round, { priority: -1 });
        scheduled = true;
      }),
  };
}

interface BatchItem {
  tokens: readonly number[];
  /** We pass the sequence's number here. */
  evaluationPriority: number;
}

/**
 * llama.cpp splits a batch wherever its sequences are out of order, and sorts the results when they are
 * first read. The samplers read them from several threads at once, so one could get another's token.
 */
export function inSequenceOrder({ items }: { items: readonly BatchItem[] }) {
  return items
    .toSorted((a, b) => a.evaluationPriority - b.evaluationPriority)
    .map((item) => ({ item, processAmount: item.tokens.length }));
}
