import { type JobSession, openSession, type WorkerResources } from './job-session.js';
import type { ExecutionRef } from './shared-state.js';

/** A worker's sessions. The units of one execution share one, since it may take seconds to load their tasks. */
export interface SessionPool {
  /** The signal interrupts the whole session. After that, or a throw, the next work gets a new one. */
  on<T>(
    ref: ExecutionRef & { isRetry: boolean },
    signal: AbortSignal,
    work: (session: JobSession) => Promise<T>,
  ): Promise<T>;
  /** Call it when no work is under way. */
  close(): Promise<void>;
}

interface PooledSession {
  key: string;
  session: Promise<JobSession>;
  interruption: AbortController;
  users: number;
  idle?: NodeJS.Timeout;
}

const idleMs = 30_000;

export function sessionPool(resources: WorkerResources): SessionPool {
  const current = new Map<string, PooledSession>();
  const closing = new Set<Promise<unknown>>();

  function entryFor(ref: ExecutionRef & { isRetry: boolean }): PooledSession {
    const key = `${ref.execution} ${ref.isRetry}`;
    const known = current.get(key);
    if (known) return known;
    const interruption = new AbortController();
    const entry = { key, interruption, users: 0, session: openSession(resources, ref, interruption.signal) };
    current.set(key, entry);
    entry.session.then(({ signal }) => signal.addEventListener('abort', () => retire(entry))).catch(() => {});
    return entry;
  }

  function retire(entry: PooledSession): void {
    if (current.get(entry.key) !== entry) return;
    current.delete(entry.key);
    if (entry.users === 0) close(entry);
  }

  function close({ session, idle }: PooledSession): void {
    clearTimeout(idle);
    const closed = session.then((one) => one.close()).catch(() => {});
    closing.add(closed);
    void closed.then(() => closing.delete(closed));
  }

  function leave(entry: PooledSession): void {
    if (--entry.users > 0) return;
    if (current.get(entry.key) === entry) entry.idle = setTimeout(() => retire(entry), idleMs).unref();
    else close(entry);
  }

  async function using<T>(
    entry: PooledSession,
    signal: AbortSignal,
    work: (session: JobSession) => Promise<T>,
  ): Promise<T> {
    const interrupt = (): void => entry.interruption.abort(signal.reason);
    signal.addEventListener('abort', interrupt);
    clearTimeout(entry.idle);
    entry.users++;
    try {
      signal.throwIfAborted();
      return await work(await entry.session);
    } catch (error) {
      retire(entry);
      throw error;
    } finally {
      signal.removeEventListener('abort', interrupt);
      leave(entry);
    }
  }

  return {
    on: (ref, signal, work) => using(entryFor(ref), signal, work),
    async close() {
      for (const entry of current.values()) retire(entry);
      await Promise.all(closing);
    },
  };
}
