import type { AnswerSet, ScoreReport } from '../../lab/score/index.js';
import { constraintRows, passKHeader, passKNote, passKRows } from './rates.js';
import { indented, rate, table } from './text.js';

const mostNamed = 20;

export function scoreView({ sets, results }: ScoreReport): string {
  const lines = table(
    sets.map(({ file, by, passed, total }) => [by ? `${file}  ${by}` : file, rate(passed, total)]),
  ).split('\n');
  const failed = results.filter(({ passed }) => !passed).map(({ task }) => task);
  const named = failed.length <= mostNamed && sets.length === 1;
  return [
    sets.flatMap((set, at) => [lines[at], ...detailsOf(set).map((part) => indented(part))]).join('\n'),
    sets.some(({ passK }) => passK) && passKNote,
    failed.length > 0 && (named ? `Failed: ${failed.join(', ')}` : 'Add --json to see each answer.'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function detailsOf({ constraints, passK }: AnswerSet): string[] {
  return [
    ...(constraints ? [table([['constraint', 'met'], ...constraintRows([constraints])])] : []),
    ...(passK ? [table([['', ...passKHeader(passK)], ...passKRows(passK)])] : []),
  ];
}
