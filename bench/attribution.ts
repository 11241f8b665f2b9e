// Exact step and speaker accuracy of the decisive fault against people's labels, beside trivial rules.
// Usage: npx tsx bench/attribution.ts [--data ../shared/data] [--limit N] [--no-reference]
// In long runs of a browsing team the detectors do worse than a constant: people mostly blame a useless page, which code cannot tell.

import { parseArgs } from 'node:util';
import { prevailingFaults } from '../src/core/taxonomy.js';
import type { Trace } from '../src/core/trial.js';
import { diagnose } from '../src/learn/index.js';
import { wholePoints } from '../src/platform/statistics/points.js';
import { wilson } from '../src/platform/statistics/wilson.js';
import { type Blamed, type Labelled, trivialRules } from './attribution-rules.js';
import { storeOf, tracesIn } from './stores.js';

const { values: options } = parseArgs({
  options: {
    data: { type: 'string', default: '../shared/data' },
    limit: { type: 'string' },
    'no-reference': { type: 'boolean' },
  },
});

const magentic = 'who-and-when/Hand-Crafted';
const sets = [
  { name: 'Who&When, Algorithm-Generated', label: 'whoAndWhen', paths: ['who-and-when/Algorithm-Generated'] },
  { name: 'Who&When, Hand-Crafted', label: 'whoAndWhen', paths: [magentic] },
  {
    name: 'AgentRx, retail',
    label: 'agentRx',
    paths: ['agentrx/tau_dataset_failed.odd.json.gz', 'agentrx/tau_ground_truth.odd.json'],
  },
  {
    name: 'AgentRx, Magentic-One',
    label: 'agentRx',
    paths: [magentic, 'agentrx/magentic_one_ground_truth.odd.json'],
  },
];

/** Each trace's decisive fault, with no model. Where a trace names no speakers, the step's role stands for one. */
async function blamedIn(traces: readonly Trace[]): Promise<Blamed[]> {
  const { store, ids } = await storeOf(traces);
  const reference = options['no-reference'] ? 'none' : undefined;
  await diagnose(store, { reference });
  const all = await store.taxonomy.diagnoses();
  await store.close();
  return ids.map((id, at) => {
    const [fault] = prevailingFaults(all.filter(({ trajectory }) => trajectory === id));
    const role = traces[at]?.trajectory.steps.findLast(({ index }) => index === fault?.step)?.role;
    return { step: fault?.step, speaker: fault?.speaker ?? role };
  });
}

function accuracy(runs: readonly Labelled[], guesses: readonly Blamed[], key: keyof Blamed): string {
  if (guesses.every((guess) => guess[key] === undefined)) return '';
  const plain = (blamed?: Blamed): string => String(blamed?.[key]).toLowerCase();
  const right = runs.filter(({ label }, at) => plain(label) === plain(guesses[at])).length;
  const { low, high } = wilson(right, runs.length);
  const [rate, from, to] = [right / runs.length, low, high].map((share) => wholePoints(share));
  return `${right}: ${rate}% (${from}–${to})`;
}

for (const { name, label, paths } of sets) {
  const traces = await tracesIn(...paths.map((path) => `${options.data}/${path}`));
  const runs = traces
    .flatMap((trace) => {
      const blamed = (trace.hidden as Record<string, Blamed | undefined> | undefined)?.[label];
      return blamed ? { trace, label: blamed } : [];
    })
    .slice(0, Number(options.limit ?? Infinity));
  const guesses = { 'no model': await blamedIn(runs.map(({ trace }) => trace)), ...trivialRules(runs) };
  const rows = Object.entries(guesses).map(([rule, blamed]) => [
    rule,
    { step: accuracy(runs, blamed, 'step'), speaker: accuracy(runs, blamed, 'speaker') },
  ]);
  const uniform = runs.reduce((sum, { trace }) => sum + 1 / trace.trajectory.steps.length, 0) / runs.length;
  console.log(
    `${name}: ${runs.length} runs, 95% intervals. A step at random: ${(uniform * 100).toFixed(1)}%.`,
  );
  console.table(Object.fromEntries(rows));
}
