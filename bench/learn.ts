// Times `unrepeat learn` with no model against importing the same failed runs.
// Usage: npm run build && npx tsx bench/learn.ts [runs = 10000] [data folder = ../shared/data]
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type Cost, costOf } from './processes.js';

interface Run {
  reward: number;
  traj: { role: string; content: string | null }[];
}

const [count = '10000', data = '../shared/data'] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
const file = join(folder, 'traces.jsonl');

/** Real failures of tau-bench with their references, each made a task of its own by what its user says. */
function writeFailures(): void {
  const failures = ['gpt-4o-airline', 'retail-preconditions']
    .map((name) => gunzipSync(readFileSync(`${data}/tau-bench/trajectories/${name}.odd.json.gz`)))
    .flatMap((bytes): Run[] => JSON.parse(bytes.toString()))
    .filter(({ reward }) => reward === 0);
  for (let task = 0; task < Number(count); task++) {
    const run = failures[task % failures.length] as Run;
    const traj = run.traj.map(({ content, ...rest }) => ({
      ...rest,
      content: rest.role === 'user' ? `Ticket ${task}: ${content}` : content,
    }));
    appendFileSync(file, `${JSON.stringify({ ...run, task_id: task, trial: 0, traj })}\n`);
  }
}

function measured(...command: string[]): Cost & { runs: number } {
  const { cost, output } = costOf(
    'dist/cli/main.js',
    ...command,
    '--json',
    '--store',
    join(folder, 'store.db'),
  );
  const { added, failures } = JSON.parse(output);
  return { runs: failures ?? added, ...cost };
}

try {
  writeFailures();
  const imported = measured('import', file);
  const learned = measured('learn');
  console.table({ import: imported, learn: learned });
  const [wall, cpu] = (['seconds', 'cpuSeconds'] as const).map((key) =>
    (learned[key] / imported[key]).toFixed(1),
  );
  console.log(
    `Learning takes ${wall} times as long as importing, and ${cpu} times the CPU. The aim: 5, in 500 MB.`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
