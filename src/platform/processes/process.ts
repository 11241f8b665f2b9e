import { type ChildProcess, spawn } from 'node:child_process';
import { UnrepeatError } from '../../core/errors.js';
import { timerMs } from '../../core/timer.js';
import { redact } from '../redaction/redact.js';

export interface ShellOptions {
  cwd?: string;
  /** Added to our own environment, from which keys and tokens are left out. */
  env?: Readonly<Record<string, string | undefined>>;
  input?: string;
  timeoutMs: number;
  /** Of each stream, only this many last characters are kept. */
  keep: number;
  signal: AbortSignal;
}

export interface Exit {
  /** Null when a signal ended it. */
  status: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

/** The shell found no such command, or may not run it. */
export const couldNotRun = (status: Exit['status']): boolean => status === 126 || status === 127;

/** Runs a command line, and ends whatever it leaves running. Text from a model must never be part of `line`. */
export async function runShell(
  line: string,
  { cwd, env, input, timeoutMs, keep, signal }: ShellOptions,
): Promise<Exit> {
  signal.throwIfAborted();
  const detached = process.platform !== 'win32';
  const child = spawn(line, { shell: true, cwd, detached, env: { ...keylessEnvironment(), ...env } });
  const exit: Exit = { status: null, timedOut: false, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      exit[name] = (exit[name] + text).slice(-keep);
    });
  }
  child.stdin.on('error', () => {}).end(input); // a command need not read its input

  const end = (): void => endFamily(child);
  const timer = setTimeout(() => {
    exit.timedOut = true;
    end();
    for (const stream of child.stdio) stream?.destroy(); // a daemon that left the group may still hold them
  }, timerMs(timeoutMs));
  signal.addEventListener('abort', end);
  try {
    exit.status = await new Promise((resolve, reject) =>
      child.on('exit', end).on('close', resolve).on('error', reject),
    );
  } catch (cause) {
    throw new UnrepeatError(
      `Could not start \`${line}\` in ${cwd ?? 'this folder'}. Check that the folder exists.`,
      { cause },
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
  }
  signal.throwIfAborted();
  return exit;
}

export function keylessEnvironment(): NodeJS.ProcessEnv {
  const secretName = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH(?!OR)/i;
  return Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value = '']) => !secretName.test(name) && redact(value) === value,
    ),
  );
}

function endFamily(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch {
    child.kill('SIGKILL'); // the group is gone, or this system has none
  }
}
