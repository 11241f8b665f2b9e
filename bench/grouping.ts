// Whether an embedder groups texts better than their words alone, and how the time to group grows.
// Usage: npx tsx bench/grouping.ts [embedder = local] [data folder = ../shared/data]
// The texts are sorted into at most one group for each label, or for every ten texts if that is more. Each takes the label of its
// group's most central text, which itself counts as right. Intervals are paired by text, and a group's texts are not independent.
// Grouping 10,000 vectors into 50 took 0.7 s of one core, 1.6 times as long as 2,500.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { uniqueBy } from '../src/core/lists.js';
import { pick, seededRandom } from '../src/core/random.js';
import { toScope } from '../src/core/scope.js';
import { diverse, groups, nearest, vectorsOf } from '../src/learn/clustering/index.js';
import { namedEmbedder } from '../src/platform/models/embedding/index.js';
import { mean, pairedInterval } from '../src/platform/statistics/paired-interval.js';

interface Item {
  text: string;
  label: string;
}

const [spec = 'local', data = '../shared/data'] = process.argv.slice(2);
const scope = toScope();

function read(path: string): string {
  const bytes = readFileSync(join(data, path));
  return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

function failureReasons(): Item[] {
  type Run = { failures: { step_reason: string; failure_category: string }[] };
  return ['magentic_one', 'tau']
    .flatMap((name): Run[] => JSON.parse(read(`agentrx/${name}_ground_truth.odd.json`)))
    .flatMap((run) => run.failures)
    .map((failure) => ({
      text: failure.step_reason,
      label: failure.failure_category.toLowerCase().replace('/plan', ''),
    }));
}

function openingMessages(): Item[] {
  type Run = { task_id: string; messages: { role: string; content: string }[] };
  return ['gpt-4o', 'gpt-5.4', 'claude-sonnet-4-5']
    .flatMap(
      (model): Run[] => JSON.parse(read(`tau2-bench/trajectories/${model}-airline.json.gz`)).simulations,
    )
    .map((run) => ({
      text: run.messages.find(({ role }) => role === 'user')?.content ?? '',
      label: run.task_id,
    }));
}

function taskDescriptions(): Item[] {
  return read('alfworld/expert_plans.jsonl.gz')
    .trim()
    .split('\n')
    .map((line): { task_type: string; task_desc: string[] } => JSON.parse(line))
    .flatMap((game) => game.task_desc.map((text) => ({ text, label: game.task_type })));
}

/** For each item, 1 where the label that it would be given is its own. */
function scores(items: readonly Item[], vectors: readonly Float32Array[]): Record<string, number[]> {
  const agree = (a: number, b: number): number => Number(items[a]?.label === items[b]?.label);
  const kinds = new Set(items.map(({ label }) => label)).size;
  const carried = items.map(() => 0);
  for (const group of groups(vectors, { most: Math.max(kinds, Math.round(items.length / 10)) })) {
    const [central = 0] = diverse(
      group.map((at) => vectors[at] as Float32Array),
      1,
    );
    for (const at of group) carried[at] = agree(at, group[central] as number);
  }
  const neighbour = vectors.map((vector, own) => {
    const { at } = nearest(vector, vectors.toSpliced(own, 1));
    return agree(own, at < own ? at : at + 1);
  });
  return { 'carried label': carried, 'nearest text': neighbour };
}

const percent = (share: number): string => (100 * share).toFixed(0);
const sets = { AgentRx: failureReasons(), 'tau2-bench': openingMessages(), ALFWorld: taskDescriptions() };
const vocabulary = Object.values(sets)
  .flat()
  .map(({ text }) => text);

for (const [name, all] of Object.entries(sets)) {
  const items = uniqueBy(all, ({ text }) => text.trim().toLowerCase());
  const texts = items.map(({ text }) => text);
  const words = scores(items, await vectorsOf(texts, scope));
  const embedded = scores(items, await vectorsOf(texts, scope, namedEmbedder(spec)));
  const commonest = Math.max(
    ...items.map(({ label }) => mean(items.map((item) => Number(item.label === label)))),
  );
  console.log(
    `${name}: ${items.length} texts, ${new Set(items.map(({ label }) => label)).size} labels, the commonest ${percent(commonest)}%`,
  );
  for (const [measure, before] of Object.entries(words)) {
    const after = embedded[measure] ?? [];
    const { low, high } = pairedInterval(after.map((score, at) => score - (before[at] ?? 0)));
    console.log(
      `  ${measure}: words ${percent(mean(before))}%, ${spec} ${percent(mean(after))}%, difference ${percent(low)} to ${percent(high)}`,
    );
  }
}

const random = seededRandom(1);
const pairs = Array.from({ length: 10_000 }, () => `${pick(random, vocabulary)} ${pick(random, vocabulary)}`);
const many = await vectorsOf(pairs, scope);
const [few = 0, all = 0] = [2500, 10_000].map((count) => {
  const start = process.cpuUsage();
  groups(many.slice(0, count), { most: 50 });
  return process.cpuUsage(start).user / 1000;
});
console.log(
  `50 groups of 2,500 vectors: ${few.toFixed(0)} ms of CPU; of 10,000: ${all.toFixed(0)} ms, ratio ${(all / few).toFixed(1)}`,
);
