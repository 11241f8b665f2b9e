import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { onTestFinished, vi } from 'vitest';
import { unrepeat } from '../support/cli.js';
import { temporalAddress } from '../support/services.js';

export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 120_000, interval: 100 });

/** A command whose standard error can be read while it runs. */
export function started(...args: Parameters<typeof unrepeat>) {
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
    return { ...worker, url, metric: (name: string) => metric(url, name) };
  }

  async function dismiss() {
    for (const { child } of all) child.kill('SIGKILL');
    await Promise.all(all.map(({ ended }) => ended));
  }
  return { taskQueue, flags, hire, dismiss };
}

export type Worker = Awaited<ReturnType<ReturnType<typeof fleet>['hire']>>;

/** The sum of the samples whose line starts so. */
async function metric(url: string, start: string) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  return lines.reduce((sum, line) => sum + (line.startsWith(start) ? Number(line.split(' ').at(-1)) : 0), 0);
}
