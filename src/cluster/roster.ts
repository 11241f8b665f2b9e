import type { Ticket } from './desk.js';
import { beginShift, type Premises, type Shift } from './shift.js';

/** A worker's shifts. The units of one execution share one, since it may take seconds to load their tasks. */
export interface Roster {
  /** The signal interrupts the whole shift. After that, or a throw, the next work gets a new one. */
  on<T>(
    ticket: Ticket & { isRetry: boolean },
    signal: AbortSignal,
    work: (shift: Shift) => Promise<T>,
  ): Promise<T>;
  /** Call it when no work is under way. */
  close(): Promise<void>;
}

interface HeldShift {
  key: string;
  shift: Promise<Shift>;
  interruption: AbortController;
  users: number;
  idle?: NodeJS.Timeout;
}

const idleMs = 30_000;

export function roster(premises: Premises): Roster {
  const current = new Map<string, HeldShift>();
  const closing = new Set<Promise<unknown>>();

  function entryFor(ticket: Ticket & { isRetry: boolean }): HeldShift {
    const key = `${ticket.execution} ${ticket.isRetry}`;
    const known = current.get(key);
    if (known) return known;
    const interruption = new AbortController();
    const entry = { key, interruption, users: 0, shift: beginShift(premises, ticket, interruption.signal) };
    current.set(key, entry);
    entry.shift.then(({ signal }) => signal.addEventListener('abort', () => retire(entry))).catch(() => {});
    return entry;
  }

  function retire(entry: HeldShift): void {
    if (current.get(entry.key) !== entry) return;
    current.delete(entry.key);
    if (entry.users === 0) close(entry);
  }

  function close({ shift, idle }: HeldShift): void {
    clearTimeout(idle);
    const closed = shift.then((one) => one.close()).catch(() => {});
    closing.add(closed);
    void closed.then(() => closing.delete(closed));
  }

  function leave(entry: HeldShift): void {
    if (--entry.users > 0) return;
    if (current.get(entry.key) === entry) entry.idle = setTimeout(() => retire(entry), idleMs).unref();
    else close(entry);
  }

  async function using<T>(
    entry: HeldShift,
    signal: AbortSignal,
    work: (shift: Shift) => Promise<T>,
  ): Promise<T> {
    const interrupt = (): void => entry.interruption.abort(signal.reason);
    signal.addEventListener('abort', interrupt);
    clearTimeout(entry.idle);
    entry.users++;
    try {
      signal.throwIfAborted();
      return await work(await entry.shift);
    } catch (error) {
      retire(entry);
      throw error;
    } finally {
      signal.removeEventListener('abort', interrupt);
      leave(entry);
    }
  }

  return {
    on: (ticket, signal, work) => using(entryFor(ticket), signal, work),
    async close() {
      for (const entry of current.values()) retire(entry);
      await Promise.all(closing);
    },
  };
}
