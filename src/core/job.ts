import type { Usage } from './message.js';

export interface JobStore {
  /**
   * Takes over the unfinished job with these settings, or starts one. `fresh` abandons the former.
   * Throws if a live process has it.
   */
  open(kind: string, settings: unknown, options?: { fresh?: boolean }): Promise<Job>;
}

export interface Job {
  id: string;
  resumed: boolean;
  journal: Journal;
  ledger: Ledger;
  /** A finished job is never resumed. */
  close(status: 'finished' | 'unfinished'): Promise<void>;
}

/** What a job has already done, by key. */
export interface Journal {
  /** `done` is false for an intent that has no result yet. */
  read(key: string): Promise<{ done: boolean; value: unknown } | undefined>;
  /** Records an intent. False when the key is taken. */
  intend(key: string): Promise<boolean>;
  write(key: string, value: unknown): Promise<void>;
  forget(key: string): Promise<void>;
}

export interface Charge extends Usage {
  role: string;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

export interface Caps {
  maxTokens?: number;
  maxCost?: number;
}

/** What a job has spent, over all the processes that worked on it. */
export interface Ledger {
  /** Sets the charge aside and returns its id, or nothing if that would pass a cap. */
  reserve(charge: Charge, caps: Caps): Promise<string | undefined>;
  /** Replaces a reservation with what was really used, or with nothing. */
  settle(reservation: string, charge?: Charge): Promise<void>;
  spent(): Promise<(Charge & { calls: number })[]>;
}
