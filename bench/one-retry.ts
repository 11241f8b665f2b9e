// Prints what one retry fixes, among the tasks whose first attempt failed in every one of these comparisons.
// Usage: npx tsx bench/one-retry.ts FILE...   (each from `compare --trials 2 --out`; the first method is the baseline)
import { readFileSync } from 'node:fs';
import { rate } from '../src/cli/views/text.js';
import { mean } from '../src/platform/statistics/paired-interval.js';
import { against } from './against.js';

type Result = { method: string; task: string; grades: boolean[]; tokens: number[] };

const arms = process.argv.slice(2).flatMap((file) => {
  const { settings, results } = JSON.parse(readFileSync(file, 'utf8'));
  return settings.methods.map((name: string) => ({
    label: settings.reference ? `${name}, ${settings.reference}` : name,
    byTask: new Map(results.flatMap((one: Result) => (one.method === name ? [[one.task, one]] : []))),
  })) as { label: string; byTask: Map<string, Result> }[];
});
const failures = [...(arms[0]?.byTask.keys() ?? [])].filter((task) =>
  arms.every(({ byTask }) => byTask.get(task)?.grades[0] === false),
);
const rows = arms.map(({ label, byTask }) => {
  const results = failures.map((task) => byTask.get(task) as Result);
  return {
    label,
    fixed: results.map(({ grades }) => grades[1] === true),
    tokens: mean(results.map(({ tokens: [first = 0, both = first] }) => both - first)),
  };
});

console.log('| Method | Fixed | Points | It alone fixed, the baseline alone | Tokens for the retry |');
console.log(`| --- |${' ---: |'.repeat(4)}`);
for (const [at, { label, fixed, tokens }] of rows.entries()) {
  const cells = [
    label,
    rate(fixed.filter(Boolean).length, fixed.length),
    ...(at === 0 ? ['', ''] : against(rows[0]?.fixed ?? [], fixed)),
    Math.round(tokens).toLocaleString('en'),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
