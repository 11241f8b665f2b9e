// One arm of the comparison of first attempts. Its outcome goes to results/first-attempts/MODEL/BENCHMARK/ARM.json.
// Usage: npm run build && npm ci --prefix bench/peers &&
//   npx tsx bench/peers/index.ts house-rules|house-rules-hotel ARM [model = smollm2-1.7b] [test tasks = 60]
// `inter-task` and `expel` give a training task four attempts, so a budget buys them few tasks.
// GEPA scores each accepted prompt on 20 validation tasks, and a proposal has at most 600 tokens.
import { mkdirSync, writeFileSync } from 'node:fs';
import { rate } from '../../src/cli/views/text.js';
import { defaultModel } from '../../src/platform/models/local/catalogue.js';
import type { Arm } from './arm.js';
import { instructed } from './instructed.js';
import { ourDefault, ourMethod } from './ours.js';

const arms: Record<string, Arm> = {
  none: instructed(async ({ instructions }) => ({ instructions, notes: {} })),
  rules: instructed(async ({ instructions, rules }) => ({
    instructions: [`${instructions}\n\nRules:`, ...rules].join('\n- '),
    notes: {},
  })),
  unrepeat: ourDefault,
  // These give a training task four trials, so the same tokens buy fewer tasks.
  'inter-task': ourMethod('inter-task', { 'smollm2-1.7b': 15, 'smollm3-3b': 30 }),
  expel: ourMethod('expel', { 'smollm2-1.7b': 18, 'smollm3-3b': 18 }),
  ax: instructed(async (ground) => (await import('./ax.js')).axPlaybook(ground)),
  gepa: instructed(async (ground) => (await import('./gepa.js')).gepa(ground)),
};

const [benchmark = '', name = '', model = defaultModel, limit = '60'] = process.argv.slice(2);
const arm = arms[name];
if (!arm) throw new Error(`Name a benchmark and an arm: ${Object.keys(arms).join(', ')}.`);

const [folder, results] = [
  `.unrepeat/peers/${model}/${benchmark}/${name}`,
  `results/first-attempts/${model}/${benchmark}`,
];
for (const path of [folder, results]) mkdirSync(path, { recursive: true });
const outcome = await arm({
  benchmark,
  model,
  folder,
  tokens: 200_000,
  trainingTasks: 80,
  testTasks: Number(limit),
});
writeFileSync(`${results}/${name}.json`, `${JSON.stringify(outcome, null, 2)}\n`);
const passes = outcome.results.filter(({ passed }) => passed).length;
console.log(
  `${name}: ${rate(passes, outcome.results.length)}, after ${outcome.learningTokens} tokens of learning.`,
);
