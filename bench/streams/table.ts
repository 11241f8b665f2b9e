// Prints the tables of the outcomes in results/streams.
// Usage: npx tsx bench/streams/table.ts
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { rate } from '../../src/cli/views/text.js';
import { mean } from '../../src/platform/statistics/paired-interval.js';
import { against } from '../against.js';
import { type Outcome, passesIn } from '../peers/arm.js';

const labels = {
  none: 'No learning',
  passes: '`examples`, passes alone',
  'no-model': '`lessons-and-examples`',
  coaching: '`coaching`',
  gepa: 'GEPA',
};

const count = (passes: readonly boolean[]): number => passes.filter(Boolean).length;
const whole = (value: number): string => Math.round(value).toLocaleString('en');

for (const benchmark of readdirSync('results/streams').filter((name) => name !== 'NOTICE')) {
  const fileOf = (arm: string): string => `results/streams/${benchmark}/${arm}.json`;
  const outcomeOf = (arm: string): Outcome => JSON.parse(readFileSync(fileOf(arm), 'utf8'));
  const [none, examples] = [passesIn(outcomeOf('none')), passesIn(outcomeOf('passes'))];
  console.log(
    `\n| ${benchmark} | Passed | Points | Fixed, broken | Against passes alone | Tokens to learn | Tokens a task |`,
  );
  console.log(`| --- |${' ---: |'.repeat(6)}`);
  const notes: string[] = [];
  for (const [arm, label] of Object.entries(labels).filter(([arm]) => existsSync(fileOf(arm)))) {
    const outcome = outcomeOf(arm);
    const passes = passesIn(outcome);
    const cells = [
      label,
      rate(count(passes), passes.length),
      ...(arm === 'none' ? ['', ''] : against(none, passes)),
      ['none', 'passes'].includes(arm) ? '' : against(examples, passes)[0],
      whole(outcome.learningTokens),
      whole(mean(outcome.results.map(({ tokens }) => tokens))),
    ];
    console.log(`| ${cells.join(' | ')} |`);
    const removed = (count(passes) - count(none)) / (none.length - count(none));
    const broken = rate(count(none.map((passed, at) => passed && !passes[at])), count(none));
    if (arm !== 'none') notes.push(`${arm}: ${whole(100 * removed)}% fewer failures; broke ${broken}.`);
  }
  if (existsSync(fileOf('gepa')))
    notes.push(
      `coaching against GEPA: ${against(passesIn(outcomeOf('gepa')), passesIn(outcomeOf('coaching')))[0]}.`,
    );
  console.log(['', ...notes].join('\n'));
}
