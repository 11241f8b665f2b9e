import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { UnrepeatError, UsageError } from '../core/errors.js';
import type { Emit } from '../core/events.js';
import type { ChildMessage, ChildRequest, Operations, ResultOf } from './child.js';

export interface Watch {
  /** Asks the work to stop, which lets it keep what it has and close its job. */
  stop: AbortSignal;
  emit: Emit;
}

/** For work that was asked to stop, before its process is ended. */
const graceMs = 10_000;

/** For work that reads the whole store, so that no request waits on it. `signal` ends the process at once. */
export function inOwnProcess<Name extends keyof Operations>(
  request: ChildRequest<Name>,
  signal: AbortSignal,
  watch?: Watch,
): Promise<ResultOf<Name>> {
  const script = createRequire(import.meta.url).resolve('#package/dist/server/child.js');
  return new Promise((resolve, reject) => {
    watch?.stop.throwIfAborted();
    const child = fork(script, { signal, execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    child.on('message', (message: ChildMessage<ResultOf<Name>>) => {
      if ('event' in message) return watch?.emit(message.event);
      if ('result' in message) resolve(message.result);
      else reject(new (message.isUsage ? UsageError : UnrepeatError)(message.error));
      child.disconnect();
    });
    const endedEarly = `The process that was to ${request.operation} ended early. Check that the machine has memory to spare, and try again.`;
    child.on('error', reject);
    child.on('close', () => reject(watch?.stop.reason ?? new UnrepeatError(endedEarly)));
    child.send(request);
    watch?.stop.addEventListener('abort', () => {
      if (child.connected) child.send('stop');
      setTimeout(() => child.kill(), graceMs).unref();
    });
  });
}
