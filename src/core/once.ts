import { UnknownOutcome } from './errors.js';
import type { Journal } from './job.js';

/** Does the work unless the journal has its result. Work that was cut short is done again. */
export async function once<T>(journal: Journal, key: string, work: () => Promise<T>): Promise<T> {
  const entry = await journal.read(key);
  if (entry?.done) return entry.value as T;
  const value = await work();
  await journal.write(key, value);
  return value;
}

/** A person's word on a side effect that was started and never seen to end. */
export type Assumption = 'done' | 'not-done';

export interface SideEffect<T> {
  /** For the person who may have to check on it. */
  description: string;
  work(): Promise<T>;
  /** Stands in for the lost result when that person says that it happened. */
  lostResult: T;
}

/** Like `once`, but work that was cut short is never repeated on a guess. */
export async function atMostOnce<T>(
  journal: Journal,
  key: string,
  { description, work, lostResult }: SideEffect<T>,
  assume?: Assumption,
): Promise<T> {
  if (await journal.intend(key)) return once(journal, key, work);
  return once(journal, key, async () => {
    if (assume) return assume === 'done' ? lostResult : work();
    throw new UnknownOutcome(
      `${description} was interrupted, and may or may not have taken effect. Find out which, then run the same command with --assume done or --assume not-done.`,
    );
  });
}
