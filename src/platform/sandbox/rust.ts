import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UnrepeatError } from '../../core/errors.js';
import { commandSandbox } from './command.js';
import { type Sandbox, stoppedAt } from './sandbox.js';

let sandbox: Promise<Sandbox> | undefined;

/** The `rustc` on the PATH, with no crates. As in a debug build, an overflow panics. */
export const rust: Sandbox = async (program, options) => {
  sandbox ??= installed();
  const execution = await (await sandbox)(program, options);
  if (/^memory allocation of \d+ bytes failed/m.test(execution.error ?? ''))
    return stoppedAt('memory', execution.output);
  // A panic names its thread by a number that changes, and adds a hint that nobody here can follow.
  const error = execution.error
    ?.replace(/^(thread '.*?') \(\d+\)/gm, '$1')
    .replace(/\nnote: run with .*/, '');
  return { ...execution, error };
};

async function installed(): Promise<Sandbox> {
  const { stdout } = await promisify(execFile)('rustc', ['--print', 'sysroot']).catch((cause: unknown) => {
    throw new UnrepeatError(
      'Rust programs need `rustc` on the PATH. Install it with rustup, or apt install rustc.',
      { cause },
    );
  });
  return commandSandbox({
    name: 'Rust',
    file: 'main.rs',
    build: 'rustc --edition 2021 --cap-lints allow main.rs',
    run: './main',
    folders: [stdout.trim()],
    sample: 'fn main() {}',
  });
}
