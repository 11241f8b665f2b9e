// Times `unrepeat import` against only reading and parsing the same lines.
// Usage: npm run build && npx tsx bench/import.ts [megabytes = 1000] [data folder = ../shared/data]
// It repeats 150 recorded tau-bench runs of about 19 kB, each time as a different run, with a key in one of a hundred.
// Beside the figure in docs/results.md: parsing 500 MB took 6.4 s and 112 MB, and importing it as one array 27.0 s and 246 MB.
// Time is linear in the input. Much of the cost is per run or span, so short chats and OTLP take longer per byte.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeTraces } from './import-traces.js';
import { type Cost, costOf } from './processes.js';

const [megabytes = '1000', data = '../shared/data'] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));

const onlyParse = `
  const lines = require('node:readline').createInterface({ input: require('node:fs').createReadStream(process.argv[1]) });
  lines.on('line', (line) => JSON.parse(line));`;

async function measure(size: number, shape: 'lines' | 'array'): Promise<{ imported: Cost; parsed?: Cost }> {
  const run = mkdtempSync(join(folder, 'run-'));
  const file = join(run, 'traces.json');
  await writeTraces(file, data, size * 1e6, shape);
  const parsed = shape === 'lines' ? costOf('--eval', onlyParse, file).cost : undefined;
  const imported = costOf('dist/cli/main.js', 'import', file, '--store', join(run, 'store.db')).cost;
  rmSync(run, { recursive: true });
  return { imported, parsed };
}

try {
  const tenth = await measure(Number(megabytes) / 10, 'lines');
  const lines = await measure(Number(megabytes), 'lines');
  const array = await measure(Number(megabytes), 'array');
  const parsed = lines.parsed as Cost;
  const row = (own: Cost, against: Cost): Record<string, number> =>
    Object.fromEntries(
      Object.entries({
        ...own,
        times: own.seconds / against.seconds,
        cpuTimes: own.cpuSeconds / against.cpuSeconds,
      }).map(([name, value]) => [name, Number(value.toFixed(1))]),
    );
  console.table({
    [`read and parse ${megabytes} MB`]: row(parsed, parsed),
    'import its lines (at most 6 times)': row(lines.imported, parsed),
    'import one array (at most 10 times)': row(array.imported, parsed),
    'import a tenth': row(tenth.imported, tenth.imported),
    'all against a tenth (at most 12 times)': row(lines.imported, tenth.imported),
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
