import type { Entry } from '../../../lab/compare/entry.js';
import type { CompareReport } from '../../../lab/compare/report.js';
import { type Cell, csvOf } from '../../../platform/files/csv.js';
import { tokensOf } from '../../../platform/jobs/account.js';

/** A row for each method, task and repeat. */
export function compareCsv(report: CompareReport): string {
  const left = new Set(report.results.flatMap(({ task, error }) => (error === undefined ? [] : task)));
  const rows = report.results.map((entry) => rowOf(entry, report, !left.has(entry.task)));
  return csvOf(Object.keys(rows[0] ?? {}), rows);
}

function rowOf(entry: Entry, report: CompareReport, counted: boolean): Record<string, Cell> {
  const { settings, models, methods, total, version } = report;
  const costs = Object.values(entry.usage).map(({ cost }) => cost ?? Number.NaN);
  const learning = methods.find(({ name }) => name === entry.method)?.learning;
  return {
    task: entry.task,
    repeat: entry.repeat,
    method: entry.method,
    counted,
    first_attempt: entry.grades[0],
    passed: entry.passed,
    last_check: entry.checks.at(-1),
    trials: entry.trials,
    tokens: tokensOf(entry.usage),
    learning_tokens: tokensOf(learning?.usage ?? {}) / total,
    cost: costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : null,
    error: entry.error,
    model: models.actor ?? settings.actor,
    seed: settings.seed,
    version,
    settings: JSON.stringify(settings),
  };
}
