import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { UnrepeatError } from '../core/errors.js';
import type { ChildRequest, Operations } from './child.js';

type ResultOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** For work that reads the whole store, so that no request waits on it. */
export function inOwnProcess<Name extends keyof Operations>(
  request: ChildRequest<Name>,
  signal: AbortSignal,
): Promise<ResultOf<Name>> {
  const script = createRequire(import.meta.url).resolve('#package/dist/server/child.js');
  return new Promise((resolve, reject) => {
    const child = fork(script, { signal, execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    child.on('message', ({ result, error }: { result?: ResultOf<Name>; error?: string }) => {
      if (result) resolve(result);
      else reject(new UnrepeatError(error));
      child.disconnect();
    });
    child
      .on('error', reject)
      .on('close', () =>
        reject(
          new UnrepeatError(
            `The process that was to ${request.operation} ended early. Check that the machine has memory to spare, and try again.`,
          ),
        ),
      );
    child.send(request);
  });
}
