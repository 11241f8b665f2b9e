import { Outage } from '../../../core/errors.js';
import { timerMs } from '../../../core/timer.js';

/** Node's own fetch waits no longer for a response. */
const defaultTimeoutMs = 300_000;

/** The deadline covers the body too, and holds for a call that ignores its signal. */
export async function inTime<T>(
  { name, timeoutMs = defaultTimeoutMs }: { name: string; timeoutMs?: number },
  signal: AbortSignal,
  call: (signal: AbortSignal) => PromiseLike<T>,
): Promise<T> {
  signal.throwIfAborted();
  const deadline = new AbortController();
  const either = AbortSignal.any([signal, deadline.signal]);
  let stop = (): void => {};
  const aborted = new Promise<never>((_resolve, reject) => {
    stop = () => reject(either.reason);
  });
  either.addEventListener('abort', stop);
  const timer = setTimeout(
    () => deadline.abort(new Outage('timeout', `${name} gave no reply within ${timeoutMs / 1000} s.`)),
    timerMs(timeoutMs),
  );
  try {
    return await Promise.race([aborted, call(either)]);
  } finally {
    clearTimeout(timer);
    either.removeEventListener('abort', stop);
  }
}
