import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

/** Running totals, in milliseconds of one core. */
export interface CpuTimes {
  cores: number;
  elapsed: number;
  busy: number;
  ours: number;
}

const shortestWindowMs = 300;
/** A core counts as free while others use less than this share of it. */
const tolerance = 0.3;

/**
 * Counts the cores that other processes have left alone since it was last asked. llama.cpp's threads
 * spin while they wait for each other, so one thread too many is far slower than one too few.
 */
export function freeCoreCounter(read: () => CpuTimes = cpuTimes): () => number {
  let before = read();
  let free = Math.max(1, before.cores || availableParallelism());
  let askedAt = performance.now();
  return () => {
    if (performance.now() - askedAt < shortestWindowMs) return free;
    askedAt = performance.now();
    const now = read();
    const others =
      (now.busy - before.busy - (now.ours - before.ours)) / ((now.elapsed - before.elapsed) / now.cores);
    if (Number.isFinite(others)) free = Math.max(1, Math.floor(now.cores - Math.max(0, others) + tolerance));
    before = now;
    return free;
  };
}

/** The cores that this process may use, which in a container can be fewer than it sees. */
export function allowedCores(): number {
  try {
    const [quota = Number.NaN, period = 1] = readFileSync('/sys/fs/cgroup/cpu.max', 'utf8')
      .split(' ')
      .map(Number);
    return Math.max(1, Math.min(availableParallelism(), Math.floor(quota / period || Infinity)));
  } catch {
    return availableParallelism();
  }
}

function cpuTimes(): CpuTimes {
  const cores = cpus().map(({ times }) => times);
  const busy = cores.reduce((sum, { user, nice, sys, irq }) => sum + user + nice + sys + irq, 0);
  const idle = cores.reduce((sum, { idle }) => sum + idle, 0);
  const { user, system } = process.cpuUsage();
  return { cores: cores.length, elapsed: busy + idle, busy, ours: (user + system) / 1000 };
}
