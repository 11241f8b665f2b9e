import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { onTestFinished, vi } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { metric } from '../support/probes.js';
import { temporalAddress } from '../support/services.js';

export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 120_000, interval: 100 });

export function deferred<T = void>() {
  let resolve!: (value: T) => void;
  const promise = new Promise<T>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}

/** A command whose standard error can be read while it runs. */
function started(...args: Parameters<typeof unrepeat>) {
  const running = unrepeat(...args);
  let said = '';
  running.child.stderr.on('data', (text) => {
    said += text;
  });
  return { child: running.child, ended: running as Promise<Awaited<typeof running>>, said: () => said };
}

/** One that is killed when the test ends, if it is still there. */
export function command(...args: Parameters<typeof unrepeat>) {
  const running = started(...args);
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return running;
}

/** A task queue of its own, with workers that start in another folder than any command. */
export function fleet(store: string) {
  const taskQueue = randomUUID();
  const flags = ['--temporal', temporalAddress, '--task-queue', taskQueue, '--store', store];
  const all: ReturnType<typeof started>[] = [];

  async function hire(more: string[] = [], env = {}) {
    const args = ['worker', ...flags, '--port', '0', '--json', '--log-format', 'json', ...more];
    const worker = started(tmpdir(), args, { env });
    all.push(worker);
    const [line] = await Promise.race([
      once(worker.child.stdout, 'data'),
      worker.ended.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    const { url } = JSON.parse(line);
    if (!url) throw new Error(line);
    return { ...worker, url, metric: (sign: string | RegExp) => metric(url, sign) };
  }

  async function dismiss() {
    for (const { child } of all) child.kill('SIGKILL');
    await Promise.all(all.map(({ ended }) => ended));
  }
  return { taskQueue, flags, hire, dismiss };
}

export type Worker = Awaited<ReturnType<ReturnType<typeof fleet>['hire']>>;
