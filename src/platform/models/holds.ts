import type { Caps, Charge, Journal } from '../../core/job.js';

/** The most that a request in a batch file can use, with the room to think that it was given. */
export interface Hold {
  most: Charge;
  room: number;
}

/**
 * A request in a batch file is not charged, but will be paid for. So its part of the caps is kept free
 * until its reply is read, which is in another process. Change one hold at a time.
 */
export interface Holds {
  find(key: string): Promise<Hold | undefined>;
  add(key: string, hold: Hold): Promise<void>;
  release(key: string, hold: Hold): Promise<void>;
  /** The caps, less all that is held. */
  left(caps: Caps): Promise<Caps>;
}

const totalKey = 'held for batches';

export function holdsIn(journal: Journal): Holds {
  async function total(): Promise<{ tokens: number; cost: number }> {
    const entry = await journal.read(totalKey);
    return { tokens: 0, cost: 0, ...(entry?.value as object | undefined) };
  }

  async function changeTotal({ most }: Hold, sign: 1 | -1): Promise<void> {
    const { tokens, cost } = await total();
    await journal.write(totalKey, {
      tokens: tokens + sign * (most.inputTokens + most.outputTokens),
      cost: cost + sign * (most.cost ?? 0),
    });
  }

  // The writes are so ordered that a crash between them holds too much, and never too little.
  return {
    find: async (key) => (await journal.read(key))?.value as Hold | undefined,
    async add(key, hold) {
      await changeTotal(hold, 1);
      await journal.write(key, hold);
    },
    async release(key, hold) {
      await journal.forget(key);
      await changeTotal(hold, -1);
    },
    async left({ maxTokens, maxCost }) {
      const { tokens, cost } = await total();
      return {
        maxTokens: maxTokens === undefined ? undefined : maxTokens - tokens,
        maxCost: maxCost === undefined ? undefined : maxCost - cost,
      };
    },
  };
}
