import { type JobSession, openSession, type WorkerResources } from './job-session.js';
import type { ExecutionRef } from './shared-state.js';

interface PooledSession {
  key: string;
  session: Promise<JobSession>;
  interruption: AbortController;
  users: number;
  idle?: NodeJS.Timeout;
}

const idleMs = 30_000;

/** A worker's sessions. The units of one execution share one, since it may take seconds to load their tasks. */
export class SessionPool {
  readonly #resources: WorkerResources;
  readonly #current = new Map<string, PooledSession>();
  readonly #closing = new Set<Promise<unknown>>();

  constructor(resources: WorkerResources) {
    this.#resources = resources;
  }

  /** The signal interrupts the whole session. After that, or a throw, the next work gets a new one. */
  async use<T>(
    ref: ExecutionRef & { isRetry: boolean },
    signal: AbortSignal,
    work: (session: JobSession) => Promise<T>,
  ): Promise<T> {
    const pooled = this.#pooledFor(ref);
    const interrupt = (): void => pooled.interruption.abort(signal.reason);
    signal.addEventListener('abort', interrupt);
    clearTimeout(pooled.idle);
    pooled.users++;
    try {
      signal.throwIfAborted();
      return await work(await pooled.session);
    } catch (error) {
      this.#retire(pooled);
      throw error;
    } finally {
      signal.removeEventListener('abort', interrupt);
      this.#release(pooled);
    }
  }

  /** Call it when no work is under way. */
  async close(): Promise<void> {
    for (const pooled of this.#current.values()) this.#retire(pooled);
    await Promise.all(this.#closing);
  }

  #pooledFor(ref: ExecutionRef & { isRetry: boolean }): PooledSession {
    const key = `${ref.execution} ${ref.isRetry}`;
    const known = this.#current.get(key);
    if (known) return known;
    const interruption = new AbortController();
    const session = openSession(this.#resources, ref, interruption.signal);
    const pooled = { key, interruption, users: 0, session };
    this.#current.set(key, pooled);
    session
      .then(({ signal }) => signal.addEventListener('abort', () => this.#retire(pooled)))
      .catch(() => {});
    return pooled;
  }

  #release(pooled: PooledSession): void {
    pooled.users--;
    if (pooled.users > 0) return;
    if (this.#current.get(pooled.key) === pooled)
      pooled.idle = setTimeout(() => this.#retire(pooled), idleMs).unref();
    else this.#closeSession(pooled);
  }

  #retire(pooled: PooledSession): void {
    if (this.#current.get(pooled.key) !== pooled) return;
    this.#current.delete(pooled.key);
    if (pooled.users === 0) this.#closeSession(pooled);
  }

  #closeSession({ session, idle }: PooledSession): void {
    clearTimeout(idle);
    const closed = session.then((one) => one.close()).catch(() => {});
    this.#closing.add(closed);
    void closed.then(() => this.#closing.delete(closed));
  }
}
