import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { UnrepeatError } from '../../core/errors.js';
import { keylessEnvironment } from './process.js';

export interface ProgramOptions {
  /** Added to our own environment, from which keys and tokens are left out. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Is given each line of its standard output. */
  onLine?(line: string): void;
  signal: AbortSignal;
}

const keptCharacters = 2000;

/** Our variables whose names match, secret or not, for a program that needs them to reach its own server. */
export const variablesLike = (pattern: RegExp): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => pattern.test(name)));

/** Runs a program that we trust, with no shell and no time limit. Throws with the end of its errors if it fails. */
export async function runProgram(
  command: string,
  args: readonly string[],
  { env, onLine = () => {}, signal }: ProgramOptions,
): Promise<void> {
  signal.throwIfAborted();
  const child = spawn(command, args, {
    env: { ...keylessEnvironment(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let errors = '';
  createInterface({ input: child.stdout }).on('line', onLine);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-keptCharacters);
  });
  const stop = (): void => void child.kill();
  signal.addEventListener('abort', stop);
  const ending = await new Promise<string | undefined>((resolve) => {
    child.on('error', ({ message }) => resolve(`could not be started (${message})`));
    child.on('close', (status, name) => {
      if (name === 'SIGKILL') resolve('was killed, which usually means that memory ran out');
      resolve(status === 0 ? undefined : `ended with ${name ?? `status ${status}`}`);
    });
  });
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  if (ending) throw new UnrepeatError(`${command} ${ending}.\n${errors}`.trim());
}
