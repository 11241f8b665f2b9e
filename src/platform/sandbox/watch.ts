import { readdirSync, readFileSync } from 'node:fs';
import type { Limit } from './sandbox.js';

export interface Allowance {
  seconds: number;
  /** On top of what the processes hold when the watch begins. */
  memoryBytes: number;
}

/** A program that sleeps or blocks uses no processor, so the clock still ends it at this multiple. */
const clockMultiple = 10;
const mostTasks = 128;

/**
 * Watches a process and its descendants, and calls `exceeded` once. Returns a function that stops watching.
 * Without Linux's /proc it has only the clock to go by.
 */
export function watch(pid: number, allowance: Allowance, exceeded: (limit: Limit) => void): () => void {
  const started = performance.now();
  const before = usageOf(pid);
  const timer = setInterval(() => {
    const clock = (performance.now() - started) / 1000;
    const now = before && usageOf(pid);
    const used = now ? Math.max(now.seconds - before.seconds, clock / clockMultiple) : clock;
    const isFull = now && (now.bytes - before.bytes > allowance.memoryBytes || now.tasks > mostTasks);
    // A process that has just ended can no longer be read.
    const mayHaveEnded = before && !now && clock <= allowance.seconds * clockMultiple;
    const isLate = used > allowance.seconds && !mayHaveEnded;
    if (!isFull && !isLate) return;
    clearInterval(timer);
    exceeded(isFull ? 'memory' : 'time');
  }, 50);
  return () => clearInterval(timer);
}

function usageOf(pid: number): { seconds: number; bytes: number; tasks: number } | undefined {
  try {
    const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    // User and system time, its own and that of its ended children, in hundredths of a second.
    const ticks = read('stat')
      .replace(/^.*\) /s, '')
      .split(' ')
      .slice(11, 15);
    const threads = readdirSync(`/proc/${pid}/task`);
    const usage = {
      seconds: ticks.reduce((sum, part) => sum + Number(part), 0) / 100,
      bytes: Number(/^VmRSS:\s*(\d+)/m.exec(read('status'))?.[1] ?? 0) * 1024,
      tasks: threads.length,
    };
    for (const child of threads.flatMap((id) => read(`task/${id}/children`).match(/\d+/g) ?? [])) {
      const { seconds = 0, bytes = 0, tasks = 0 } = usageOf(Number(child)) ?? {};
      usage.seconds += seconds;
      usage.bytes += bytes;
      usage.tasks += tasks;
    }
    return usage;
  } catch {
    return undefined; // it has just ended, or this system does not tell
  }
}
