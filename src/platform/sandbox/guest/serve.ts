import { constants } from 'node:fs';
import { Server, Socket } from 'node:net';
import { type Execution, limits, stoppedAt } from '../sandbox.js';

export type Order =
  { type: 'start'; snapshot?: Uint8Array } | { type: 'open' } | { type: 'run'; program: string };

export interface Answer {
  /** Whether the process can take another order. */
  reusable?: boolean;
  snapshot?: Uint8Array;
  execution?: Execution;
}

export interface Runtime {
  /** Returns a snapshot where it had to make one, which lets later processes start sooner. */
  start?(snapshot?: Uint8Array): Promise<Uint8Array | undefined>;
  /** An untouched interpreter for one program. Running it gives the error that ended it, if any. */
  open(print: (bytes: Uint8Array) => void): Promise<(program: string) => string | undefined>;
  outOfMemory: RegExp;
}

/** The main loop of a locked process. */
export function serve(runtime: Runtime): void {
  const send = process.send?.bind(process) ?? (() => {});
  let printed: Buffer[] = [];
  let size = 0;
  let run: ((program: string) => string | undefined) | undefined;

  function print(bytes: Uint8Array): void {
    if (size > limits.outputBytes) return;
    printed.push(Buffer.from(bytes.subarray(0, limits.outputBytes - size)));
    size += bytes.length;
    // A program can catch what is thrown at it, so it is the parent that ends this one.
    if (size > limits.outputBytes) send({ execution: stoppedAt('output') });
  }

  async function obey(order: Order): Promise<Answer> {
    if (order.type === 'start') return { reusable: true, snapshot: await runtime.start?.(order.snapshot) };
    if (order.type === 'open') {
      run = await runtime.open(print);
      printed = [];
      size = 0;
      return { reusable: true };
    }
    const pending = process.getActiveResourcesInfo().length;
    const error = run?.(order.program)?.slice(0, limits.errorLength);
    const output = Buffer.concat(printed).toString();
    // A timer that the program left behind would go off during the next one.
    const reusable = process.getActiveResourcesInfo().length <= pending;
    if (error === undefined) return { reusable, execution: { ending: 'finished', output } };
    if (runtime.outOfMemory.test(error)) return { execution: stoppedAt('memory', output) };
    return { reusable, execution: { ending: 'error', output, error } };
  }

  lockDown();
  process.on('disconnect', () => process.exit());
  process.on('message', async (order: Order) => send(await obey(order)));
}

/** Closes what Node's permissions leave open: the network and other processes. */
function lockDown(): void {
  const refuse = (): never => {
    throw new Error('This is not allowed in the sandbox.');
  };
  Object.assign(Socket.prototype, { connect: refuse });
  Object.assign(Server.prototype, { listen: refuse });
  for (const name of ['fetch', 'WebSocket', 'EventSource']) Reflect.deleteProperty(globalThis, name);
  Object.assign(process, {
    kill: refuse,
    _kill: refuse,
    _debugProcess: refuse,
    getBuiltinModule: refuse,
    // Pyodide asks for this one binding as it starts, and the permissions forbid them all.
    binding: (name: string) => (name === 'constants' ? { fs: constants } : refuse()),
  });
}
