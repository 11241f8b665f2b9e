import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { UnrepeatError } from '../../core/errors.js';
import { obstacle, wrapped } from './bubblewrap.js';
import { type Execution, type Limit, limits, type RunOptions, type Sandbox, stoppedAt } from './sandbox.js';
import { watch } from './watch.js';

export interface Toolchain {
  /** For messages, such as `Rust`. */
  name: string;
  /** What the program is saved as. */
  file: string;
  /** Shell lines. A failed build is the program's error, and has a time limit of its own. */
  build?: string;
  run: string;
  /** Folders beyond /usr that the tools need. They are read-only, and their `bin` is on the PATH. */
  folders?: readonly string[];
  /** A correct program. It is run first, so that a broken toolchain is an error and never a verdict. */
  sample: string;
}

const building = { seconds: 60, memoryBytes: 2 ** 31 };

/** Any language that has a command, under bubblewrap. Where that is missing, it refuses to run anything. */
export function commandSandbox(toolchain: Toolchain): Sandbox {
  const queue = new PQueue({ concurrency: Math.min(4, availableParallelism()) });
  let checked: Promise<void> | undefined;
  return async (program, options = {}) => {
    checked ??= check(toolchain);
    await checked;
    return queue.add(() => execute(toolchain, program, options));
  };
}

async function check(toolchain: Toolchain): Promise<void> {
  const { name, sample } = toolchain;
  const reason = await obstacle(['/bin/sh', '-c', ':'], []);
  if (reason) {
    throw new UnrepeatError(
      `${name} runs only under bubblewrap, which does not work here: ${reason}. It needs Linux with user namespaces, and bubblewrap 0.8 or later (apt install bubblewrap).`,
    );
  }
  const { error } = await execute(toolchain, sample, {});
  if (error)
    throw new UnrepeatError(`The ${name} toolchain fails on a correct program. Repair it first.\n${error}`);
}

/** Descriptor 3 tells us when the program is in place, and 4 when the build is over. */
function script({ file, build = ':', run }: Toolchain): string {
  return `cat > ${file} && echo >&3 && exec 3>&- && { ${build}\n} 4>&- && echo >&4 && exec 4>&- && ulimit -c 0 && ulimit -d ${(2 * limits.memoryBytes) / 1024} && ${run}`;
}

function start(toolchain: Toolchain, signal?: AbortSignal): ChildProcessWithoutNullStreams {
  const { folders = [] } = toolchain;
  const [command, ...rest] = wrapped(['/bin/sh', '-c', script(toolchain)], folders);
  const PATH = [...folders.map((folder) => `${folder}/bin`), '/usr/local/bin', '/usr/bin', '/bin'].join(':');
  return spawn(command, rest, {
    env: { PATH },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
    signal,
    killSignal: 'SIGKILL',
  });
}

async function execute(toolchain: Toolchain, program: string, options: RunOptions): Promise<Execution> {
  const { seconds = limits.seconds, signal } = options;
  signal?.throwIfAborted();
  const child = start(toolchain, signal);
  let limit: Limit | undefined;
  const stop = (reached: Limit): void => {
    limit ??= reached;
    child.kill('SIGKILL');
  };
  let unwatch = watch(child.pid ?? 0, building, stop);
  let started = false;
  child.stdio[3]?.once('data', () => (started = true));
  child.stdio[4]?.once('data', () => {
    unwatch();
    unwatch = watch(child.pid ?? 0, { seconds, memoryBytes: limits.memoryBytes }, stop);
  });
  const text = { output: '', stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (part: string) => {
      if (text.output.length + part.length > limits.outputBytes) return stop('output');
      text.output += part;
      text[name] += part;
    });
  }
  child.stdin.on('error', () => {}).end(program);

  const status = await new Promise((resolve) => child.on('close', resolve).on('error', () => {}));
  unwatch();
  signal?.throwIfAborted();
  if (!started)
    throw new UnrepeatError(
      `The ${toolchain.name} sandbox did not start. Run this again.\n${text.stderr}`.trim(),
    );
  if (limit) return stoppedAt(limit, text.output);
  if (status === 0) return { ending: 'finished', output: text.output };
  const error = text.stderr.trim().slice(0, limits.errorLength) || `It exited with status ${status}.`;
  return { ending: 'error', output: text.output, error };
}
