import { readFile, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import { fingerprint } from '../../core/json.js';
import type { Scope } from '../../core/scope.js';
import { buildOnce, cachePath } from '../files/cache.js';
import { formatBytes } from '../files/download.js';
import { runProgram, variablesLike } from './program.js';

export interface PythonEnvironment {
  /** What it is for, such as `trainer`. */
  name: string;
  /** Files that pin every package, indirect ones too. Each may need those before it in order to build. */
  requirements: readonly string[];
  /** About what it takes on disk. */
  bytes: number;
  /** What else the installation takes, said when it starts and when it fails. */
  needs?: string;
}

const isRecent = 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))';
const ownInstead = 'Or set UNREPEAT_PYTHON to an interpreter that already has the packages.';

/** The interpreter of an environment in the cache, which is made on first use. `UNREPEAT_PYTHON` replaces it. */
export async function pythonFor(environment: PythonEnvironment, scope: Scope): Promise<string> {
  if (process.env.UNREPEAT_PYTHON) return process.env.UNREPEAT_PYTHON;
  const { name, requirements, bytes, needs } = environment;
  const pins = await Promise.all(requirements.map((file) => readFile(file, 'utf8')));
  const folder = cachePath('python', `${name.toLowerCase().replaceAll(' ', '-')}-${fingerprint(pins, 10)}`);
  await buildOnce(folder, scope, async (draft) => {
    await expectRoom(dirname(folder), environment);
    const python = await systemPython(scope);
    const message = `Installing Python packages for the ${name}, once: about ${formatBytes(bytes)}, into ${folder}`;
    scope.emit({ type: 'notice', message: needs ? `${message}\n${needs}` : message });
    await runProgram(python, ['-m', 'venv', draft], scope);
    for (const file of requirements) await install(interpreterIn(draft), file, needs, scope);
  });
  return interpreterIn(folder);
}

const interpreterIn = (folder: string): string =>
  join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

async function systemPython({ signal }: Scope): Promise<string> {
  for (const name of ['python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11']) {
    const suits = await runProgram(name, ['-c', isRecent], { signal }).then(
      () => true,
      () => false,
    );
    signal.throwIfAborted();
    if (suits) return name;
  }
  throw new UnrepeatError(
    `This needs Python 3.11 or later with its venv module (python3-venv on Debian), and found none. Install it. ${ownInstead}`,
  );
}

async function expectRoom(folder: string, { name, bytes }: PythonEnvironment): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new UnrepeatError(
    `The ${name} needs about ${formatBytes(bytes)} for its Python packages, and ${folder} has ${formatBytes(bavail * bsize)} free. Free some disk space, or set UNREPEAT_CACHE to another disk. ${ownInstead}`,
  );
}

async function install(
  python: string,
  requirements: string,
  needs: string | undefined,
  { signal, emit }: Scope,
): Promise<void> {
  const options = ['--no-deps', '--no-compile', '--no-cache-dir', '--requirement', requirements];
  let done = 0;
  const onLine = (line: string): void => {
    const [, verb, name] = /^(Collecting|Installing) ([\w.-]+)/.exec(line) ?? [];
    if (!verb) return;
    const note = verb === 'Collecting' ? name : 'unpacking';
    emit({ type: 'progress', label: 'Python packages', done, note });
    done++;
  };
  // A temporary folder is often small, and pip keeps every download there until the end.
  const env = { ...variablesLike(/^PIP_|_PROXY$/i), TMPDIR: dirname(dirname(python)) };
  await runProgram(python, ['-m', 'pip', 'install', ...options], { signal, onLine, env }).catch((cause) => {
    signal.throwIfAborted();
    const advice = `${needs ? `${needs} ` : ''}Check the network and pip's settings, then run this again. ${ownInstead}`;
    throw new UnrepeatError(`${messageOf(cause)}\nThe Python packages were not installed. ${advice}`, {
      cause,
    });
  });
}
