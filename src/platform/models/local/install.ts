import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, Outage, UnrepeatError } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { buildOnce, cachePath } from '../../files/cache.js';
// The `packages` of a package-lock.json. docs/local-models.md says how to renew it.
import lock from './engine-lock.json' with { type: 'json' };

export const engineVersion: string = lock['node_modules/node-llama-cpp'].version;

/** About what npm fetches for it. */
export const engineDownloadBytes = 55e6;

const builds: Record<string, string> = {
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'linux-arm': 'linux-armv7l',
  'linux-riscv64': 'linux-riscv64',
  'darwin-arm64': 'mac-arm64-metal',
  'darwin-x64': 'mac-x64',
  'win32-x64': 'win-x64',
  'win32-arm64': 'win-arm64',
};

/** The prebuilt llama.cpp for this machine, if there is one. */
export const engineBuild: string | undefined = builds[`${process.platform}-${process.arch}`];

export function engineFolder(): string {
  return cachePath('engine', `${engineVersion}-${engineBuild}`);
}

export function engineInstalled(): boolean {
  return existsSync(engineFolder());
}

/** npm checks each package against the lock, takes it from the user's own registry, and runs no script. */
export async function installEngine(scope: Scope): Promise<void> {
  if (!engineBuild) {
    throw new UnrepeatError(
      `llama.cpp has no build for ${process.platform} on ${process.arch}. Use --model ollama:NAME.`,
    );
  }
  await buildOnce(engineFolder(), scope, async (draft) => {
    const progress = { type: 'progress', label: 'Installing llama.cpp', total: 1 } as const;
    scope.emit({ ...progress, done: 0 });
    await writeProject(draft, `@node-llama-cpp/${engineBuild}`);
    await npm(
      [
        'ci',
        '--prefix=.',
        '--omit=optional',
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
        '--no-bin-links',
        '--no-dry-run',
      ],
      draft,
      scope,
    );
    scope.emit({ ...progress, done: 1 });
  });
}

/** Every build is optional in the lock. Requiring ours leaves out 600 MB of GPU builds. */
async function writeProject(folder: string, build: string): Promise<void> {
  const dependencies = { 'node-llama-cpp': engineVersion, [build]: engineVersion };
  const locked = (lock as Record<string, object>)[`node_modules/${build}`];
  const packages = {
    '': { dependencies },
    ...lock,
    [`node_modules/${build}`]: { ...locked, optional: false },
  };
  await mkdir(folder);
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  await writeFile(
    join(folder, 'package-lock.json'),
    JSON.stringify({ lockfileVersion: 3, requires: true, packages }),
  );
}

async function npm(args: readonly string[], cwd: string, { signal }: Scope): Promise<void> {
  // Other tokens stay, since a private registry may need one.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/_API_KEY$|^HF_TOKEN$|^UNREPEAT_/i.test(name)),
  );
  try {
    // On Windows, npm is a batch file, which only a shell can start.
    await promisify(execFile)('npm', args, { cwd, env, signal, shell: process.platform === 'win32' });
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT')
      throw new Outage('rejected', 'Could not install llama.cpp: npm is not on the PATH. Install it.');
    const reason =
      stderr
        .match(/^npm (error|ERR!).*/gm)
        ?.slice(0, 3)
        .join('; ') ?? messageOf(error);
    throw new Outage(
      'unreachable',
      `Could not install llama.cpp: ${reason}. Check npm's registry and proxy settings.`,
      { cause: error },
    );
  }
}
