import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, Outage } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';

export interface LockedPackages {
  /** As a user knows it, such as `llama.cpp`. */
  name: string;
  /** Exact versions, by package. */
  dependencies: Readonly<Record<string, string>>;
  /** The `packages` of a package-lock.json, less its root. */
  packages: Readonly<Record<string, object>>;
}

const options = [
  '--prefix=.',
  '--omit=optional',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--no-bin-links',
  '--no-dry-run',
];

/**
 * Makes `folder` and installs into it. npm checks each package against the lock, takes it from the user's
 * own registry, and runs no script. Throws `Outage`.
 */
export async function installLocked(wanted: LockedPackages, folder: string, scope: Scope): Promise<void> {
  const { name, dependencies, packages } = wanted;
  const progress = { type: 'progress', label: `Installing ${name}`, total: 1 } as const;
  scope.emit({ ...progress, done: 0 });
  const lock = { lockfileVersion: 3, requires: true, packages: { '': { dependencies }, ...packages } };
  await mkdir(folder);
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  await writeFile(join(folder, 'package-lock.json'), JSON.stringify(lock));
  try {
    await npmCi(folder, scope.signal);
  } catch (error) {
    throw outageOf(name, error);
  }
  scope.emit({ ...progress, done: 1 });
}

async function npmCi(cwd: string, signal: AbortSignal): Promise<void> {
  // Other tokens stay, since a private registry may need one.
  const variables = Object.entries(process.env).filter(
    ([name]) => !/_API_KEY$|^HF_TOKEN$|^UNREPEAT_/i.test(name),
  );
  // On Windows, npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  await promisify(execFile)('npm', ['ci', ...options], {
    cwd,
    env: Object.fromEntries(variables),
    signal,
    shell,
  });
}

function outageOf(name: string, error: unknown): Outage {
  const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
  if (code === 'ENOENT') {
    return new Outage('rejected', `Could not install ${name}: npm is not on the PATH. Install it.`);
  }
  const complaints = stderr.match(/^npm (error|ERR!).*/gm);
  const reason = complaints?.slice(0, 3).join('; ') ?? messageOf(error);
  const message = `Could not install ${name}: ${reason}. Check npm's registry and proxy settings.`;
  return new Outage('unreachable', message, { cause: error });
}
