import { existsSync } from 'node:fs';
import { UnrepeatError } from '../../../core/errors.js';
import type { Scope } from '../../../core/scope.js';
import { buildOnce, cachePath } from '../../files/cache.js';
import { installLocked, type LockedPackages } from '../../processes/npm.js';
// The `packages` of a package-lock.json, without the root entry and the `resolved` and `funding` fields.
// To renew it, run `npm install --package-lock-only --save-exact node-llama-cpp@VERSION` in an empty folder.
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

export async function installEngine(scope: Scope): Promise<void> {
  if (!engineBuild) {
    throw new UnrepeatError(
      `llama.cpp has no build for ${process.platform} on ${process.arch}. Use --model ollama:NAME.`,
    );
  }
  const wanted = enginePackages(`@node-llama-cpp/${engineBuild}`);
  await buildOnce(engineFolder(), scope, (draft) => installLocked(wanted, draft, scope));
}

/** Every build is optional in the lock. Requiring ours leaves out 600 MB of GPU builds. */
function enginePackages(build: string): LockedPackages {
  const locked = (lock as Record<string, object>)[`node_modules/${build}`];
  return {
    name: 'llama.cpp',
    dependencies: { 'node-llama-cpp': engineVersion, [build]: engineVersion },
    packages: { ...lock, [`node_modules/${build}`]: { ...locked, optional: false } },
  };
}
