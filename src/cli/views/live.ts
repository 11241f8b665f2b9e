import type { TaskResult } from '../../lab/run/attempt.js';
import { tokensOf } from '../../platform/jobs/account.js';
import { sum } from '../../platform/models/fit.js';
import { mean } from '../../platform/statistics/paired-interval.js';
import { signFlipTest } from '../../platform/statistics/sign-flip.js';
import { none, pText } from './compare/figures.js';
import type { Section } from './compare/section.js';
import { whole } from './text.js';

type Results = readonly Pick<TaskResult, 'task' | 'live' | 'usage'>[];

const counts: Record<string, (live: NonNullable<TaskResult['live']>) => number> = {
  derailments: (live) => live.derailments,
  corrected: (live) => live.turnsToCorrection.length,
  'repeated violations': (live) => live.repeatedViolations,
  'cut short': (live) => Number(live.cutShort),
  escalations: (live) => Number(live.escalated),
  reflections: (live) => live.reflections,
  'held calls': (live) => live.heldCalls,
};
const tested = ['derailments', 'repeated violations'];

/** Totals for each method, on the same tasks. The first is the baseline. */
export function liveSection(methods: ReadonlyMap<string, Results>): Section {
  const columns = [...methods.values()];
  const [baseline = []] = columns;
  const title = 'Inside the conversations';
  if (!columns.flat().some(({ live }) => live)) return { title };

  const tokens = (results: Results): number => mean(results.map(({ usage }) => tokensOf(usage)));
  const turns = (results: Results): number[] => results.flatMap(({ live }) => live?.turnsToCorrection ?? []);
  const row = (name: string, cell: (results: Results) => string): string[] => [name, ...columns.map(cell)];
  const against = (cell: (results: Results) => string) => (results: Results) =>
    results === baseline ? none : cell(results);
  const rows = Object.entries(counts).flatMap(([name, count]) => {
    const total = (results: Results): number => sum(results.map(({ live }) => (live ? count(live) : 0)));
    const p = (results: Results): string => pText(pairedP(results, baseline, total));
    const isTested = columns.length > 1 && tested.includes(name);
    return [
      row(name, (results) => whole(total(results))),
      ...(isTested ? [row('  p, uncorrected', against(p))] : []),
    ];
  });
  return {
    title,
    header: ['', ...methods.keys()],
    notes: [
      columns.flat().some(({ live }) => live?.guessed) &&
        "Derailments were guessed from the user's objections, which misses most.",
    ],
    rows: [
      ...rows,
      row('turns to correction', (results) =>
        turns(results).length > 0 ? mean(turns(results)).toFixed(1) : none,
      ),
      ...(columns.length > 1
        ? [
            row(
              'extra tokens per task',
              against((results) => whole(tokens(results) - tokens(baseline))),
            ),
          ]
        : []),
    ],
  };
}

/** Of the difference between two methods' totals, paired by task. */
function pairedP(results: Results, baseline: Results, total: (results: Results) => number): number {
  const byTask = new Map<string, number>();
  const add = (task: string, amount: number) => byTask.set(task, (byTask.get(task) ?? 0) + amount);
  for (const one of results) add(one.task, total([one]));
  for (const one of baseline) add(one.task, -total([one]));
  return signFlipTest([...byTask.values()]);
}
