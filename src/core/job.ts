import type { Usage } from './message.js';

export interface Claim {
  /** Abandons an unfinished job with these settings, rather than resume it. */
  fresh?: boolean;
  /** Workers that are on the job stay on it. */
  shared?: boolean;
}

export interface JobStore {
  /** Takes over the unfinished job with these settings, or starts one. Throws if a live process on any machine has it. */
  open(kind: string, settings: unknown, claim?: Claim): Promise<Job>;
  /**
   * Works on an unfinished job beside its owner. After `leaseMs` of silence this process is taken for dead.
   * Closing such a job only leaves it.
   */
  join(id: string, leaseMs: number): Promise<Job | undefined>;
  /** Looks among every agent's unfinished jobs. */
  agentOf(id: string): Promise<string | undefined>;
}

export interface Job {
  id: string;
  resumed: boolean;
  journal: Journal;
  ledger: Ledger;
  handover: Handover;
  /** The same in every process of the job. */
  pace(model: string, callsPerMinute?: number): Pace;
  /** Aborts when this process has been taken for dead, or sent off the job. */
  lost: AbortSignal;
  /** A finished job is never resumed. */
  close(status: 'finished' | 'unfinished'): Promise<void>;
}

/** What a job has already done, by key. */
export interface Journal {
  /** `done` is false for an intent that has no result yet. */
  read(key: string): Promise<{ done: boolean; value: unknown } | undefined>;
  /** Records an intent. False when the key is taken. Throws once the job is lost. */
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
  /** Whether the charge would fit if every reservation were given back. */
  hasRoom(charge: Charge, caps: Caps): Promise<boolean>;
  /** Replaces a reservation with what was really used, or with nothing. */
  settle(reservation: string, charge?: Charge): Promise<void>;
  spent(): Promise<(Charge & { calls: number })[]>;
}

/** When a model may be called. Times are in milliseconds from now. */
export interface Pace {
  /** Books a call, and gives the wait until its turn. */
  turn(): Promise<number>;
  /** Lets no call be made for this long. */
  hold(ms: number): Promise<void>;
  /** What is left of a hold. */
  held(): Promise<number>;
}

/** Numbered values by topic, which the processes of a job pass to each other. */
export interface Handover {
  /** Numbers them from `first`. A number keeps its first value. Throws once the job is lost. */
  put(topic: string, values: readonly unknown[], first?: number): Promise<void>;
  get<T>(topic: string, position?: number): Promise<T | undefined>;
  all<T>(topic: string): Promise<T[]>;
  count(topic: string): Promise<number>;
  /** Also sends every worker off the job. */
  clear(): Promise<void>;
}
