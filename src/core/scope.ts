import type { Emit } from './events.js';
import { fingerprint } from './json.js';

/** Where a piece of work stands in its job. It is passed down by hand; nothing is ambient. */
export interface Scope {
  /**
   * Such as `['task:7', 'trial:2', 'sample:0']`. Journal keys and seeds derive from it, so code that
   * sends one request twice and wants two answers must send them from different paths.
   */
  path: readonly string[];
  signal: AbortSignal;
  emit: Emit;
}

export function toScope({ path = [], signal, emit }: Partial<Scope> = {}): Scope {
  return { path, signal: signal ?? new AbortController().signal, emit: emit ?? (() => {}) };
}

export function within<S extends Scope>(scope: S, ...segments: string[]): S {
  return { ...scope, path: [...scope.path, ...segments] };
}

/** A 28-bit seed, which every provider accepts. */
export function seedAt(path: readonly string[], seed: number): number {
  return Number.parseInt(fingerprint([seed, path], 7), 16);
}

/** The work's result, or the signal's reason as soon as it aborts, whether or not the work heeds it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    if (signal.aborted) abort();
  });
}
