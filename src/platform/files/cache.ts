import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';

/** The lock of a process that was killed is taken over after this long. */
const staleAfterMs = 30_000;

/** Two attempts that find a stale lock at the same moment could both take it. */
const attempts = new PQueue({ concurrency: 1 });

/** A path under `UNREPEAT_CACHE`, or else under the platform's cache folder. Nothing is created. */
export function cachePath(...parts: string[]): string {
  return resolve(process.env.UNREPEAT_CACHE || join(platformCache(), 'unrepeat'), ...parts);
}

function platformCache(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/**
 * Makes the file or folder at `path` unless it is there. `build` writes to a draft, which is then moved
 * into place, so `path` is whole or absent. Other processes that want it meanwhile wait for this one.
 */
export async function buildOnce(
  path: string,
  scope: Scope,
  build: (draft: string) => Promise<void>,
): Promise<void> {
  try {
    let isBuilt = existsSync(path);
    while (!isBuilt) isBuilt = await buildUnderLock(path, scope, build);
  } catch (error) {
    scope.signal.throwIfAborted();
    if (!['ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(codeOf(error)))
      throw error;
    throw new UnrepeatError(
      `Could not write ${path} (${messageOf(error)}). Free some disk space, or set UNREPEAT_CACHE to a writable folder.`,
      { cause: error },
    );
  }
}

/** False if the lock was lost meanwhile, as when the machine slept and another process took over. */
async function buildUnderLock(
  path: string,
  scope: Scope,
  build: (draft: string) => Promise<void>,
): Promise<boolean> {
  const draft = `${path}.draft-${randomUUID()}`;
  let isLost = false;
  const release = await takeLock(path, scope, () => {
    isLost = true;
  });
  try {
    if (existsSync(path)) return true;
    await removeDrafts(path);
    await build(draft);
    if (isLost) return false;
    await rename(draft, path);
    return true;
  } finally {
    await rm(draft, { recursive: true, force: true });
    if (!isLost) await release();
  }
}

/** Of a file, or of everything in a folder. 0 when there is neither. */
export async function bytesAt(path: string): Promise<number> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  const sizes = await Promise.all((await readdir(path)).map((name) => bytesAt(join(path, name))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

async function removeDrafts(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.draft-`)) continue;
    await rm(join(dirname(path), name), { recursive: true, force: true });
  }
}

async function takeLock(path: string, scope: Scope, onLost: () => void): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  const options = {
    lockfilePath: `${path}.building`,
    realpath: false,
    stale: staleAfterMs,
    update: 1000,
    onCompromised: onLost,
  };
  await mkdir(dirname(path), { recursive: true });
  // The library's own retries cannot be aborted.
  for (let waits = 0; ; waits++) {
    try {
      return await attempts.add(() => lock(path, options));
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
    }
    if (waits === 10)
      scope.emit({ type: 'notice', message: `Waiting for another process to finish ${path}` });
    await sleep(100, undefined, { signal: scope.signal });
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}
