// Has a model read a set of recorded runs, with no reference, and keeps what it said for score.ts.
// With a batch, run it again after each round of replies. The kept replies replay with `--model batch:FOLDER`.
// Usage: npx tsx bench/causes/read.ts SET --model MODEL [--data ../shared/data] [--out results/causes]
import { mkdirSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { learnView } from '../../src/cli/views/learn.js';
import { diagnose, learn } from '../../src/learn/index.js';
import { type KeptReadings, storeFor } from './readings.js';
import { sets } from './sets.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string' },
    data: { type: 'string', default: '../shared/data' },
    out: { type: 'string', default: 'results/causes' },
  },
});

const set = sets.find(({ name }) => name === positionals[0]);
if (!set || !options.model)
  throw new Error(`Name a --model, and one of: ${sets.map(({ name }) => name).join(', ')}.`);
const { store, ids } = await storeFor(set, await set.load(options.data));
const settings = { model: options.model, contextSize: 200_000 };
const report = set.command === 'learn' ? await learn(store, settings) : undefined;
const work = report ?? (await diagnose(store, settings));
if (work.stopped) throw new Error(work.stopped);

const diagnoses = await store.taxonomy.diagnoses();
const runs: KeptReadings['runs'] = [];
for (const id of ids) {
  const diagnosis = diagnoses.find(({ trajectory, author }) => trajectory === id && author === 'model');
  for await (const { verdict } of store.traces.heads({ ids: [id] }))
    runs.push({ diagnosis, passed: verdict?.provisional ? verdict.passed : undefined });
}
const kept: KeptReadings = { runs, spent: work.spent, types: report?.types, lessons: report?.lessons };
mkdirSync(`${options.out}/${set.name}`, { recursive: true });
writeFileSync(`${options.out}/${set.name}/readings.json.gz`, gzipSync(JSON.stringify(kept)));
await store.close();
console.log(
  work.waiting
    ? `${set.name}: ${work.waiting} requests wait for replies.`
    : report
      ? learnView(report)
      : `${set.name}: done.`,
);
