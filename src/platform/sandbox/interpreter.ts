import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { UnrepeatError } from '../../core/errors.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Answer, Order } from './guest/serve.js';
import { type Guest, startLocked } from './locked-node.js';
import { type Execution, type Limit, limits, type Sandbox, stoppedAt } from './sandbox.js';
import { watch } from './watch.js';

/** A discarded interpreter leaves some memory behind. */
const programsPerProcess = 200;
const setUpSeconds = 120;

interface Host {
  child: ChildProcess;
  programs: number;
  complaints: string;
}

/** A sandbox whose programs each get an untouched interpreter, in locked processes that are kept for the next. */
export function interpreter(guest: Guest): Sandbox {
  const queue = new PQueue({ concurrency: Math.min(4, Math.max(1, availableParallelism() - 1)) });
  const idle: Host[] = [];
  let snapshot: Uint8Array | undefined;

  async function start(scope: Scope): Promise<Host> {
    const host = { child: await startLocked(guest, scope), programs: 0, complaints: '' };
    host.child.on('error', (error) => (host.complaints = error.message));
    host.child.stderr?.on('data', (text) => (host.complaints = `${host.complaints}${text}`.slice(-1000)));
    // It ends by itself when we do. While it works, the watch's timer keeps us alive.
    for (const handle of [host.child, host.child.channel, host.child.stderr as Socket]) handle?.unref();
    const started = await setUp(host, { type: 'start', snapshot }, scope.signal);
    snapshot = started.snapshot ?? snapshot;
    return host;
  }

  return (program, { seconds = limits.seconds, signal, emit } = {}) =>
    queue.add(async (): Promise<Execution> => {
      signal?.throwIfAborted();
      const waiting = idle.pop();
      const host = waiting?.child.connected ? waiting : await start(toScope({ signal, emit }));
      await setUp(host, { type: 'open' }, signal);
      const answer = await ask(host, { type: 'run', program }, seconds, signal);
      if (typeof answer === 'string') return stoppedAt(answer);
      const { execution = { ending: 'error', output: '', error: 'It crashed the interpreter.' } } = answer;
      host.programs++;
      if (answer.reusable && host.programs < programsPerProcess) idle.push(host);
      else host.child.kill('SIGKILL');
      return execution;
    });
}

/** No program has a part in this, so a failure is no verdict. */
async function setUp(host: Host, order: Order, signal?: AbortSignal): Promise<Answer> {
  const answer = await ask(host, order, setUpSeconds, signal);
  if (typeof answer === 'object' && answer.reusable) return answer;
  throw new UnrepeatError(
    `The sandbox did not start. It needs Node 20.19 or later, and about 500 MB of free memory.\n${host.complaints}`.trim(),
  );
}

/** Ends the process at a limit or a stop. When it dies by itself, the answer is empty. */
async function ask(
  { child }: Host,
  order: Order,
  seconds: number,
  signal?: AbortSignal,
): Promise<Answer | Limit> {
  const cleanUps: (() => void)[] = [];
  const answer = await new Promise<Answer | Limit>((resolve) => {
    const gone = (): void => resolve({});
    const memoryBytes = limits.memoryBytes * (order.type === 'run' ? 2 : 8);
    child.once('message', resolve).once('close', gone).once('error', gone);
    signal?.addEventListener('abort', gone);
    cleanUps.push(watch(child.pid ?? 0, { seconds, memoryBytes }, resolve), () => {
      child.off('message', resolve).off('close', gone).off('error', gone);
      signal?.removeEventListener('abort', gone);
    });
    if (signal?.aborted) gone();
    else child.send(order);
  });
  for (const cleanUp of cleanUps) cleanUp();
  if (typeof answer === 'string' || !answer.reusable || signal?.aborted) child.kill('SIGKILL');
  signal?.throwIfAborted();
  return answer;
}
