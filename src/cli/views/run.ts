import type { TaskResult } from '../../lab/run/attempt.js';
import type { RunReport } from '../../lab/run/index.js';
import { accountView } from './account.js';
import { agreementView } from './agreement.js';
import { sectionsText } from './compare/section.js';
import { liveSection } from './live.js';
import { constraintRows } from './rates.js';
import { counted, listed, rate, table } from './text.js';

export function runView(report: RunReport): string {
  const done = report.results.filter(({ error }) => error === undefined);
  return [
    scores(report, done),
    report.constraints && table([['Constraint', 'met'], ...constraintRows([report.constraints])]),
    report.agreement && agreementView(report.agreement),
    sectionsText([liveSection(new Map([[report.settings.method, done]]))]),
    accountView(report.spent),
    trouble(report),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function scores({ settings, passed }: RunReport, done: readonly TaskResult[]): string {
  if (done.length === 0) return '';
  const most = done.reduce((trials, result) => Math.max(trials, result.trials), 1);
  const byTrial = Array.from({ length: most > 1 ? most : 0 }, (_, at) => [
    at === 0 ? 'Check passed at the first attempt' : `  by attempt ${at + 1}`,
    rate(done.filter(({ checks }) => checks.slice(0, at + 1).includes(true)).length, done.length),
  ]);
  const taught = done.filter(({ lessons }) => lessons.length > 0).length;
  const unknown = done.filter((result) => result.passed === null).length;
  const steered = most > 1 && done.some(({ judge }) => judge === 'oracle');
  return [
    table([[`Passed with ${settings.method}`, rate(passed, done.length)], ...byTrial]),
    steered && 'The check knew the answers, and said when to stop.',
    taught > 0 && `Lessons were recalled for ${counted(taught, 'task')}.`,
    unknown > 0 && `The judge gave no verdict on ${counted(unknown, 'task')}.`,
    named(
      'Failed',
      done.filter((result) => result.passed === false),
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

function trouble({ results, errors, stopped }: RunReport): string {
  const reasons = new Set(results.flatMap(({ error }) => error ?? []));
  return [
    ...results.flatMap(({ dropped }) => dropped).map(({ item, reason }) => `Dropped ${item}: ${reason}`),
    ...[...reasons].map(
      (reason) =>
        `${named(
          'No verdict',
          results.filter(({ error }) => error === reason),
        )}\n  ${reason}`,
    ),
    stopped && !reasons.has(stopped) && `Stopped: ${stopped}`,
    errors > 0 && `${counted(errors, 'task')} left. Progress is saved. Run the same command again to resume.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function named(label: string, results: readonly TaskResult[]): string {
  return results.length === 0 ? '' : `${label}: ${listed(results.map(({ task }) => task))}`;
}
