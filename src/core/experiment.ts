import type { Usage } from './message.js';

export interface ExperimentHead {
  job: string;
  /** `running` means that some process holds a lease on the job. */
  status: 'running' | 'finished' | 'unfinished' | 'abandoned';
  /** ISO 8601. */
  startedAt: string;
  updatedAt: string;
  /** What was put under the key `plan`. */
  plan: unknown;
  /** The number of its other keys. */
  records: number;
}

export interface Spend extends Usage {
  /** Of job. */
  kind: string;
  calls: number;
  /** US dollars, of the calls that have a price. */
  cost: number;
  unpriced: number;
}

/** What a comparison or a training has found so far, for people who watch it from another process. */
export interface ExperimentStore {
  /** Replaces what the job had under the key. */
  put(job: string, key: string, value: unknown): Promise<void>;
  /** The newest few of the jobs that have a plan, newest first, or else the one named. */
  list(which: { limit: number } | { job: string }): Promise<ExperimentHead[]>;
  /** In the order in which they were last put. */
  records(job: string): Promise<unknown[]>;
  /** Of all the agent's jobs. */
  spending(): Promise<Spend[]>;
}
