// Prints the table of first attempts from results/first-attempts, and draws it in docs/first-attempts-MODEL.svg.
// Usage: npx tsx bench/peers/table.ts [model = smollm2-1.7b]
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { rate } from '../../src/cli/views/text.js';
import { defaultModel } from '../../src/platform/models/local/catalogue.js';
import { mean } from '../../src/platform/statistics/paired-interval.js';
import { wilson } from '../../src/platform/statistics/wilson.js';
import { against } from '../against.js';
import { type Outcome, passesIn } from './arm.js';
import { plot } from './plot.js';

const [model = defaultModel] = process.argv.slice(2);
const domains = { Shop: 'house-rules', Hotel: 'house-rules-hotel' };
const labels = {
  none: 'No learning',
  rules: 'The true rules',
  unrepeat: 'Our default',
  'inter-task': 'inter-task',
  expel: 'expel',
  ax: "Ax's playbook",
  gepa: 'GEPA',
};

const filesOf = (arm: string): string[] =>
  Object.values(domains).map((name) => `results/first-attempts/${model}/${name}/${arm}.json`);
const wasRun = (arm: string): boolean => filesOf(arm).every(existsSync);
const arms = Object.entries(labels).filter(([arm]) => wasRun(arm));
const outcomesOf = (arm: string): Outcome[] =>
  filesOf(arm).map((file) => JSON.parse(readFileSync(file, 'utf8')));
const countsOf = (passes: boolean[]): [number, number] => [passes.filter(Boolean).length, passes.length];
const allOf = (arm: string): boolean[] => outcomesOf(arm).flatMap(passesIn);
const whole = (values: number[]): string => Math.round(mean(values)).toLocaleString('en');

console.log('| Arm | Shop | Hotel | Both | Points | Fixed, broken | Tokens to learn | Tokens a task |');
console.log(`| --- |${' ---: |'.repeat(7)}`);
for (const [arm, label] of arms) {
  const outcomes = outcomesOf(arm);
  const cells = [
    label,
    ...outcomes.map((outcome) => countsOf(passesIn(outcome))[0]),
    rate(...countsOf(allOf(arm))),
    ...(arm === 'none' ? ['', ''] : against(allOf('none'), allOf(arm))),
    whole(outcomes.map(({ learningTokens }) => learningTokens)),
    whole(outcomes.flatMap(({ results }) => results.map(({ tokens }) => tokens))),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
for (const arm of ['rules', 'inter-task', 'ax', 'gepa'].filter(wasRun))
  console.log(`Our default against ${arm}:`, against(allOf(arm), allOf('unrepeat')));

const rows = arms.map(([arm, label]) => ({
  label,
  marks: outcomesOf(arm).map((outcome) => {
    const [passed, total] = countsOf(passesIn(outcome));
    return { rate: passed / total, ...wilson(passed, total) };
  }),
}));
writeFileSync(`docs/first-attempts-${model}.svg`, plot(rows, ['Shop', 'Hotel']));
