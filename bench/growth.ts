// Sets the cost of a run against that of one a quarter as long. In step with its length is 4 times or less; its square is 16.
// Usage: npm run build && npx tsx bench/growth.ts [steps = 20000] [part of a shape's name]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ownLine } from '../src/traces/formats/own.js';
import { longRuns, shapes } from './long-runs.js';
import { type Cost, costOf } from './processes.js';

const [steps = '20000', only = ''] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));

function costsOf(shape: (typeof shapes)[string], length: number): Map<string, Cost> {
  const run = mkdtempSync(join(folder, 'run-'));
  const file = join(run, 'traces.jsonl');
  writeFileSync(file, longRuns(shape, length).map(ownLine).join(''));
  const commands = [
    ['learn', file],
    ...(shape.passes ? [['diagnose'], ['show', `orders/${shape.passes}`, '--beside']] : []),
  ];
  const store = ['--store', join(run, 'store.db')];
  return new Map(
    commands.map((args) => [args[0] as string, costOf('dist/cli/main.js', ...args, ...store).cost]),
  );
}

try {
  const rows: Record<string, object> = {};
  for (const [name, shape] of Object.entries(shapes).filter(([one]) => one.includes(only))) {
    const quarter = costsOf(shape, Number(steps) / 4);
    for (const [command, { cpuSeconds, peakMegabytes }] of costsOf(shape, Number(steps))) {
      const short = quarter.get(command) as Cost;
      const cpuTimes = Number((cpuSeconds / short.cpuSeconds).toFixed(1));
      const memoryTimes = Number((peakMegabytes / short.peakMegabytes).toFixed(1));
      rows[`${command}: ${name}`] = { cpuSeconds, cpuTimes, peakMegabytes, memoryTimes };
    }
  }
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
