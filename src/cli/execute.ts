import type { Command } from 'commander';
import { messageOf, UnrepeatError, UsageError, Waiting } from '../core/errors.js';
import type { Store } from '../core/store.js';
import type { Definition, Result, StoreFlags } from './command.js';
import { destinationNotices } from './destinations.js';
import { openDisplay } from './display.js';
import { harmless } from './harmless.js';
import { logDisplay, logOf } from './logging.js';
import { nextStepText } from './next/step.js';
import { settle } from './settings.js';
import { expectOneProcess, waitingRequests } from './waiting.js';

const inFlight = 'Waiting for the current work to finish. Press Ctrl-C again to quit now.';

/** Runs a command, prints what it gives, and sets the exit status. */
export async function execute(definition: Definition, command: Command): Promise<void> {
  const { json, verbose } = command.opts();
  let display = openDisplay(process.stderr, { verbose });
  let complain = (message: string): unknown => process.stderr.write(`${harmless(message)}\n`);
  const signal = interruption(() => display.emit({ type: 'notice', message: inFlight }));
  let opening: Promise<Store> | undefined;
  const waiting = waitingRequests();

  try {
    const options = definition.ignoresSettings ? command.opts() : settle(command);
    if (options.logFormat === 'json') {
      const log = logOf(options);
      display = logDisplay(log);
      complain = (message) => log('error', message);
    }
    expectOneProcess(options);
    for (const message of await destinationNotices(command, options))
      display.emit({ type: 'notice', message });
    const store = (): Promise<Store> => {
      opening ??= import('../platform/store/open-store.js').then(({ openStore }) =>
        openStore({ location: options.store, agent: options.agent, blocking: true }),
      );
      return opening;
    };
    const scope = { path: [], signal, emit: waiting.noting(display.emit) };
    const args = command.processedArgs;
    const result = await definition.action({ args, options: options as never, scope, store });
    display.close();
    const output = json
      ? JSON.stringify(waiting.addedTo(result.json), null, 2)
      : await textOf(waiting.size > 0 ? { ...result, next: undefined } : result, options);
    if ((json || output) && !definition.runsUntilStopped) process.stdout.write(`${output}\n`);
    process.exitCode = result.status ?? 0;
  } catch (error) {
    display.close();
    const message = signal.aborted ? 'Interrupted. Run the same command again to resume.' : explain(error);
    if (!(error instanceof Waiting && waiting.size > 0)) complain(message);
    if (json) process.stdout.write(`${JSON.stringify(waiting.addedTo({ error: message }))}\n`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  } finally {
    if (waiting.size > 0 && !signal.aborted) {
      complain(waiting.instructions(command.opts().batchModel));
      if (process.exitCode !== 2) process.exitCode = 1;
    }
    if (signal.aborted && !definition.runsUntilStopped) process.exitCode = 130;
    await opening?.then((store) => store.close()).catch(() => {});
  }
}

async function textOf({ text, next }: Result, flags: StoreFlags): Promise<string> {
  const step = await next?.();
  return harmless([text, step && nextStepText(step, flags)].filter(Boolean).join('\n\n'));
}

const remedies: Record<string, string> = {
  ENOENT: 'Check the path.',
  EACCES: 'Check its permissions, or name another.',
  EISDIR: 'Name a file.',
  ENOSPC: 'Free some disk space, and run the command again.',
};

function explain(error: unknown): string {
  const { syscall, code } = Object(error);
  if (error instanceof UnrepeatError) return error.message;
  if (typeof syscall === 'string')
    return `${messageOf(error)}. ${remedies[code] ?? 'Fix that, and run the command again.'}`;
  return `unrepeat hit an unexpected error. Please report it with this stack trace:\n${Object(error).stack ?? error}`;
}

/** Work is journalled as it ends, so leaving at once loses nothing either. Waiting lets a side effect report back. */
function interruption(onWaiting: () => void): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const stop = (): void => {
    // A wrapper such as npm passes the terminal's signal on, so one key press can arrive twice.
    if (controller.signal.aborted && Date.now() - firstAt > 500) process.exit(130);
    if (controller.signal.aborted) return;
    firstAt = Date.now();
    controller.abort(new UnrepeatError('Interrupted.'));
    setTimeout(onWaiting, 1500).unref();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return controller.signal;
}
