// The census behind every report, beside the import of the same runs. Run: npx tsx bench/census.ts [RUNS]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { numbered, type Trace } from '../src/core/trial.js';
import { census } from '../src/learn/taxonomy/census.js';
import { openStore } from '../src/platform/store/open-store.js';
import { seedTaxonomy, startingTypes } from '../test/support/starting-types.js';

const runs = Number(process.argv[2] ?? 10_000);
const batch = 500;

/** A failed run of about 8 KB, one of four trials of its task. */
function run(at: number): Trace {
  const text = `Run ${at}. ${'The customer asks about an order. '.repeat(20)}`;
  const steps = numbered(
    Array.from({ length: 12 }, (_, turn) => ({ role: turn % 2 ? 'assistant' : 'user', text })),
  );
  return {
    source: { format: 'bench', collection: 'bench', trial: at % 4 },
    trajectory: { task: { id: `${at >> 2}`, input: text }, steps, output: text, model: `model-${at % 3}` },
    verdict: { passed: false, judge: 'oracle' },
  };
}

async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
const store = await openStore({ location: join(folder, 'store.db'), blocking: true });
try {
  await seedTaxonomy(store);
  let importing = 0;
  for (let from = 0; from < runs; from += batch) {
    const traces = Array.from({ length: Math.min(batch, runs - from) }, (_, at) => run(from + at));
    let added: { id: string }[] = [];
    importing += await cpuMs(async () => (added = await store.traces.add(traces)));
    await store.taxonomy.saveDiagnoses(
      added.flatMap(({ id }, at) =>
        (['code', 'model'] as const).map((author, shift) => ({
          trajectory: id,
          author,
          faults: [
            { step: 1, type: startingTypes[(at + shift) % startingTypes.length]?.id, reason: 'A reason.' },
          ],
        })),
      ),
    );
  }
  console.log(`${runs} runs: import ${importing.toFixed(0)} ms of CPU`);
  for (const [name, slicing] of Object.entries({ census: {}, 'census by model': { by: 'model' } } as const)) {
    const ms = await cpuMs(() => census(store, slicing));
    console.log(`${name}: ${ms.toFixed(0)} ms, ${(ms / importing).toFixed(2)} of the import`);
  }
  console.log(`peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);
} finally {
  await store.close();
  rmSync(folder, { recursive: true });
}
