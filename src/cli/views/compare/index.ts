import { addTo } from '../../../core/lists.js';
import type { CompareReport } from '../../../lab/compare/report.js';
import { liveSection } from '../live.js';
import { counted, listed } from '../text.js';
import { costs, learning } from './costs.js';
import { learningCurve } from './curve.js';
import { differences, equalTokens } from './differences.js';
import { constraints, reliability } from './rates.js';
import { agreements, byTrial, errorReductions, scores } from './scores.js';
import { type Section, sectionsMarkdown, sectionsText } from './section.js';

export function compareText(report: CompareReport): string {
  return sectionsText(sections(report, 10));
}

export function compareMarkdown(report: CompareReport): string {
  return sectionsMarkdown(sections(report, Number.POSITIVE_INFINITY));
}

function sections(report: CompareReport, mostNamed: number): Section[] {
  const figures =
    report.counted > 0
      ? [
          scores(report),
          learningCurve(report),
          byTrial(report),
          reliability(report),
          constraints(report),
          differences(report, mostNamed),
          equalTokens(report),
          errorReductions(report),
          ...agreements(report),
          conversations(report),
        ]
      : [];
  return [origin(report), ...figures, learning(report), costs(report), trouble(report, mostNamed)];
}

function conversations({ results, methods, baseline }: CompareReport): Section {
  const left = new Set(results.flatMap(({ task, error }) => (error === undefined ? [] : task)));
  const own = (name: string) => results.filter(({ method, task }) => method === name && !left.has(task));
  return liveSection(
    new Map([baseline, ...methods.map(({ name }) => name)].map((name) => [name, own(name)])),
  );
}

function origin({ settings, models, version, total }: CompareReport): Section {
  const {
    tasks,
    methods,
    actorModel: _a,
    evaluatorModel: _e,
    reflectorModel: _r,
    userModel: _u,
    ...rest
  } = settings;
  const pairs = (record: object): string[] =>
    Object.entries(record).flatMap(([name, value]) =>
      value === undefined
        ? []
        : `${name} ${value instanceof Object ? Object.values(value).join(' ') : value}`,
    );
  return {
    title: `${methods.join(', ')} on ${counted(total, 'task')} of ${tasks}`,
    notes: [
      pairs(models).length > 0 && `Models: ${pairs(models).join(', ')}`,
      `Settings: ${[...pairs(rest), `unrepeat ${version}`].join(', ')}`,
    ],
  };
}

function trouble(report: CompareReport, mostNamed: number): Section {
  const { results, methods, errors, stopped, total } = report;
  const reasons = new Map<string, Set<string>>();
  for (const { task, error } of results) {
    if (error !== undefined) addTo(reasons, error, task);
  }
  const dropped = [...methods.flatMap(({ learning }) => learning ?? []), ...results].flatMap(
    (one) => one.dropped,
  );
  return {
    title: 'Left out',
    notes: [
      ...dropped.map(({ item, reason }) => `Dropped ${item}: ${reason}`),
      errors > 0 &&
        `${total - report.counted} of ${counted(total, 'task')} are left out of the scores, because a verdict is missing: ${methods.map(({ name, errors }) => `${errors} for ${name}`).join(', ')}.`,
      ...[...reasons].map(([reason, tasks]) => `No verdict on ${listed([...tasks], mostNamed)}: ${reason}`),
      stopped && !reasons.has(stopped) && `Stopped: ${stopped}`,
      errors > 0 && 'Progress is saved. Run the same command again to resume.',
    ],
  };
}
