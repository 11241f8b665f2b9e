import type { Executor } from '../../core/executor.js';
import type { Account } from '../../platform/jobs/account.js';
import type { Entry, TaskRepeat } from './entry.js';
import type { Side } from './plan.js';

/** What a learning phase came to. */
export interface Learned {
  method: string;
  /** The store's name for the agent that holds its lessons and training trajectories. */
  agent: string;
  tasks: number;
  passed: number;
  /** Training tasks that met an outage, and were left out. */
  errors: number;
  usage: Account;
  dropped: Entry['dropped'];
  lessons: { id: string; version: number; text: string }[];
}

export type CompareUnits = {
  list(input: null): Promise<Record<Side, string[]> & { learners: string[]; repeats: number }>;
  /** Every method in turn, which is what lets them share a first attempt with no lock. */
  attempt(place: TaskRepeat): Promise<Entry[]>;
  /** Freezes a method's lessons. Gives nothing when its practice was cut short. */
  study(method: string): Promise<Learned | null>;
};

export interface Findings {
  tasks: string[];
  learned: Learned[];
  entries: Entry[];
}

/** Practise, learn, test. A task's repeats lie side by side, so that a job that is stopped leaves whole tasks. */
export async function compareOperation(executor: Executor<CompareUnits>): Promise<Findings> {
  const [plan] = await executor.map('list', [null]);
  if (!plan) throw new Error('The executor gave no list of tasks.');

  await executor.map(
    'attempt',
    plan.train.map((task): TaskRepeat => ({ side: 'train', task, repeat: 1 })),
  );
  const learned = await executor.map('study', plan.learners);
  const entries = await executor.map(
    'attempt',
    plan.test.flatMap((task) =>
      Array.from({ length: plan.repeats }, (_, at): TaskRepeat => ({ side: 'test', task, repeat: at + 1 })),
    ),
  );
  return { tasks: plan.test, learned: learned.flatMap((one) => one ?? []), entries: entries.flat() };
}
