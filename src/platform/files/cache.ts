import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { homedir, hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';

const heartbeatMs = 5_000;
const abandonedAfterMs = 60_000;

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
  if (existsSync(path)) return;
  const draft = `${path}.draft-${randomUUID()}`;
  try {
    await withLock(path, scope, async () => {
      if (existsSync(path)) return;
      await removeDrafts(path);
      try {
        await build(draft);
        await rename(draft, path);
      } finally {
        await rm(draft, { recursive: true, force: true });
      }
    });
  } catch (error) {
    scope.signal.throwIfAborted();
    if (!['ENOSPC', 'EDQUOT', 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(codeOf(error)))
      throw error;
    throw new UnrepeatError(
      `Could not write ${path} (${messageOf(error)}). Make room, or set UNREPEAT_CACHE to a writable folder.`,
      { cause: error },
    );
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

async function withLock(path: string, scope: Scope, work: () => Promise<void>): Promise<void> {
  const lock = `${path}.lock`;
  await mkdir(dirname(path), { recursive: true });
  for (let waits = 0; !(await takeLock(lock)); waits++) {
    if (waits === 10)
      scope.emit({ type: 'notice', message: `Waiting for another process to finish ${path}` });
    await sleep(100, undefined, { signal: scope.signal });
  }
  const heartbeat = setInterval(() => utimes(lock, new Date(), new Date()).catch(() => {}), heartbeatMs);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { force: true });
  }
}

async function takeLock(lock: string): Promise<boolean> {
  if (await createLock(lock)) return true;
  // Breaking a lock is itself locked, or a second waiter could remove the first one's new lock.
  const breaking = `${lock}.breaking`;
  if (await isAbandoned(breaking)) await rm(breaking, { force: true });
  if ((await isAbandoned(lock)) && (await createLock(breaking))) {
    if (await isAbandoned(lock)) await rm(lock, { force: true });
    await rm(breaking, { force: true });
  }
  return false;
}

async function createLock(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, `${process.pid} ${hostname()}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  try {
    if (Date.now() - (await stat(lock)).mtimeMs > abandonedAfterMs) return true;
    const [pid, host] = (await readFile(lock, 'utf8')).split(' ');
    if (host === hostname()) process.kill(Number(pid), 0); // Signal 0 only asks whether it lives.
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}
