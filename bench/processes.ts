import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

export interface Started {
  url: string;
  child: ChildProcess;
}

/** A Node process that prints `{ "url": … }` once it listens. */
export const started = (...args: string[]): Promise<Started> => listening(args, 'inherit');

/** For one that logs all that it does. */
export const startedQuietly = (...args: string[]): Promise<Started> => listening(args, 'ignore');

async function listening(args: string[], stderr: 'inherit' | 'ignore'): Promise<Started> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', stderr] });
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'close').then(() => [])]);
  if (!line) throw new Error(`This ended before it listened: node ${args.join(' ')}`);
  return { child, ...JSON.parse(line) };
}

export async function stopped({ child }: Started): Promise<void> {
  child.kill();
  await once(child, 'exit');
}

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
}

const reportUsage = `data:text/javascript,process.on('exit', () => console.error('\\n' + JSON.stringify(process.resourceUsage())))`;

/** Runs Node to its end, and measures it with its start-up. */
export function costOf(...args: string[]): { cost: Cost; output: string } {
  const before = Date.now();
  const child = spawnSync(process.execPath, ['--import', reportUsage, ...args], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  if (child.status !== 0) throw new Error(child.stderr);
  const usage: NodeJS.ResourceUsage = JSON.parse(child.stderr.trimEnd().split('\n').pop() ?? '');
  const cost = {
    seconds: (Date.now() - before) / 1000,
    cpuSeconds: Math.round((usage.userCPUTime + usage.systemCPUTime) / 1e4) / 100,
    peakMegabytes: Math.round(usage.maxRSS * 0.001024),
  };
  return { cost, output: child.stdout };
}
