// Shows that `import` and `learn` keep their memory flat, from a tenth of the trajectories to all of them.
// Usage: npm run build && npx tsx bench/million.ts [trajectories = 1000000] [postgres://…]
// The runs are short, a third of them failed, and no model is used. It reports CPU time, so the machine may be busy.
// Beside the figure in docs/results.md: 100,000 runs took 158 MB on disk, 29 s and 197 MB to import, and 54 s and 233 MB to learn.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type Cost, costOf } from './processes.js';
import { scratchStores } from './scratch-stores.js';
import { writeShortTraces } from './short-traces.js';

const [most = '1000000', postgres] = process.argv.slice(2);
const { folder, next, remove } = scratchStores(postgres);
const file = join(folder, 'traces.jsonl');

async function measure(count: number): Promise<Record<'import' | 'learn', Cost>> {
  await writeShortTraces(file, count);
  const store = next();
  const run = (...args: string[]) => costOf('dist/cli/main.js', ...args, '--json', '--store', store);
  const [imported, learned] = [run('import', file), run('learn')];
  const { failures, diagnosed, trajectories } = JSON.parse(learned.output);
  const size = postgres ? '' : `, ${Math.round(statSync(store).size / 1e6)} MB on disk`;
  console.log(`${trajectories} trajectories, ${diagnosed} of ${failures} failures diagnosed${size}`);
  console.table({ import: imported.cost, learn: learned.cost });
  return { import: imported.cost, learn: learned.cost };
}

try {
  const [tenth, all] = [await measure(Number(most) / 10), await measure(Number(most))];
  for (const name of ['import', 'learn'] as const) {
    const times = (key: keyof Cost): string => (all[name][key] / tenth[name][key]).toFixed(2);
    console.log(
      `${name}: ten times as many take ${times('peakMegabytes')} times the memory, and ${times('cpuSeconds')} times the CPU.`,
    );
  }
} finally {
  await remove();
}
