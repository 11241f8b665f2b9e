import type { CompareEstimate, Outlook } from '../../../lab/compare/estimate/index.js';
import { counted, whole } from '../text.js';
import { none } from './figures.js';
import { sectionsText } from './section.js';

/** Two digits, since no more can be known. */
const roughly = (count: number): string => whole(Number(count.toPrecision(2)));

const dollars = (cost: number): string => `$${cost < 10 ? cost.toFixed(2) : roughly(cost)}`;

function caseOf({ passRate }: Outlook): string {
  if (passRate === 1) return 'all';
  return passRate === 0 ? 'none' : 'half';
}

export function estimateText({ methods, tasks, repeats, sized, outlooks }: CompareEstimate): string {
  const work = [
    counted(tasks.test, 'test task'),
    repeats > 1 && `${repeats} times each`,
    tasks.train > 0 && `after ${counted(tasks.train, 'training task')}`,
  ];
  const varies = outlooks.some(({ calls }) => calls !== outlooks[0]?.calls);
  return sectionsText([
    {
      title: `Estimate for ${methods.join(', ')} on ${work.filter(Boolean).join(', ')}`,
      header: ['attempts that pass', 'calls', 'tokens in', 'tokens out', 'cost'],
      rows: outlooks.slice(0, varies ? undefined : 1).map((outlook) => {
        const { calls, inputTokens, outputTokens, cost } = outlook;
        return [
          varies ? caseOf(outlook) : 'any',
          ...[calls, inputTokens, outputTokens].map(roughly),
          cost === null ? none : dollars(cost),
        ];
      }),
      notes: [
        outlooks.some(({ cost }) => cost === null) && 'Add --price IN,OUT to see the cost.',
        !sized && 'The prompts are measured, and the length of an attempt is a guess.',
        'Reasoning tokens would come on top, and cached ones cost less. --max-cost sets a limit.',
      ],
    },
  ]);
}
