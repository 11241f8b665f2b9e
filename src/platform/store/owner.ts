import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { fingerprint } from '../../core/json.js';
import type { Sql } from './database.js';
import { isLeased } from './lease.js';
import type { Tables } from './tables.js';

type Owned = Pick<Tables['jobs'], 'id' | 'owner'>;

/** `HOST:PID SPACE`, as a job's row names its owner. */
export const thisProcess = (): string => `${hostname()}:${process.pid} ${processSpace()}`;

/** For a person who has to find it. */
export const nameOf = (owner: string): string => owner.replace(/ \w*$/, '');

/** A process here is looked up, so its job is free as soon as it dies. One elsewhere lives while its lease does. */
export async function hasLiveOwner(sql: Sql, { id, owner }: Owned): Promise<boolean> {
  return owner !== null && (isAliveHere(owner) ?? (await isLeased(sql, id, 'owner')));
}

export async function isRunning(sql: Sql, job: Owned): Promise<boolean> {
  return (await hasLiveOwner(sql, job)) || isLeased(sql, job.id, 'worker');
}

/** Containers and cloned machines may share a host name, and still not see each other's processes. */
function processSpace(): string {
  try {
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
    return fingerprint([boot, readlinkSync('/proc/self/ns/pid')], 12);
  } catch {
    return '';
  }
}

/** Undefined for a process that this one cannot see. */
function isAliveHere(owner: string): boolean | undefined {
  const [, host, pid, space] = /^(.*):(\d+) (\w*)$/.exec(owner) ?? [];
  if (host !== hostname() || space !== processSpace()) return undefined;
  try {
    // A process that was killed still answers until its parent collects it.
    return process.platform === 'linux'
      ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(Number(pid), 0);
  } catch (error) {
    return Object(error).code === 'EPERM';
  }
}
