import type { CheckReport } from '../../learn/checks/of-lessons.js';
import type { CountedType, LearnReport } from '../../learn/report/fields.js';
import { backtestView } from '../views/backtest.js';
import { type Page, paragraphs } from '../views/page.js';
import { quoteLines, runName } from '../views/runs.js';
import { counted, indented } from '../views/text.js';

export type Say = (text: string) => void;

export const title = (text: string): string => `\n━━ ${text}\n`;

const story = [
  "These are made-up runs of a kitchenware shop's support agent. Some have a customer's thumbs up or down, and there is no answer key.",
  "This is the real `unrepeat learn`, but it calls no model: it replays a frontier model's recorded replies. Code verifies their quotes and back-tests their checks now.",
];

export const introduction = ({ width }: Page): string => `${paragraphs([story], width)}\n`;

/** One of each thing that `learn` finds. The report has them all. */
export function findingsView(report: LearnReport, backtest: CheckReport, page: Page): string {
  const { types, trajectories, failures, verdictsBy } = report;
  const [largest] = types;
  const checks = backtest.lessons.filter(({ id }) => largest?.lessons.includes(id));
  const sections = [
    [
      `${failures} of ${counted(trajectories, 'run')} failed: ${failures - verdictsBy.model.failed} got a thumbs down, and the model found ${verdictsBy.model.failed} more among those with no rating.`,
    ],
    ['What to fix first', ...types.map(({ name, count }) => `   ${counted(count, 'run')}  ${name}`)],
    largest ? causeLines(largest) : [],
    stumbleLines(report),
    ['A check for the largest cause, which code runs before the call, and its test on these runs'],
  ];
  const tested = backtestView({ lessons: checks, broken: [] }, { ...page, width: page.width - 3 });
  return `${paragraphs(sections, page.width)}\n${indented(tested.split('\n\n')[0] ?? '', 3)}`;
}

function causeLines({ examples, fix }: CountedType): string[] {
  const cited = examples
    .slice(0, 1)
    .flatMap((run) => [`${runName(run)} step ${run.step}: ${run.reason}`, ...quoteLines(run.quotes)]);
  const remedy = fix ? [`Fix: ${fix.tool ?? fix.reason}`] : [];
  return [
    'The largest cause, with quotes that code verified',
    ...[...cited, ...remedy].map((line) => `   ${line}`),
  ];
}

function stumbleLines({ stumbles, lessons }: LearnReport): string[] {
  return stumbles.slice(0, 1).flatMap(({ name, runs, lesson }) => {
    const taught = lessons.filter(({ id }) => id === lesson);
    return [
      'A stumble, which is a step that run after run wastes. Code finds these with no model',
      `   ${counted(runs, 'run')}  ${name}`,
      ...taught.map(({ id, text }) => `   Lesson ${id}: ${text.split('\n')[0]}`),
    ];
  });
}
