import { aligned, contentOf } from '../../browse/aligned.js';
import type { ShownRun } from '../../browse/show-run.js';
import type { Step } from '../../core/trial.js';
import { cellsIn, rowsOf } from './page.js';
import { runName, verdictText } from './runs.js';
import { type Layout, stepRows } from './steps.js';

/** Two runs in two columns, with like steps level with each other. Steps that are the same in both are folded. */
export function besideRows(left: ShownRun, right: ShownRun, { width, full }: Layout): string[] {
  const column = Math.floor((width - 2) / 2);
  const joined = (a: readonly string[], b: readonly string[]): string[] => inColumns(a, b, column);
  const rowsAt = (run: ShownRun, at?: number): string[] =>
    at === undefined ? [] : stepRows(run, at, { width: column, full });
  const titleOf = ({ id, trajectory, source, verdict }: ShownRun): string[] => [
    ...rowsOf(
      `${runName({ trajectory: id, task: trajectory.task.id, trial: source.trial })}: ${verdictText(verdict)}`,
      column,
    ),
  ];
  const ours = left.trajectory.steps;
  const theirs = right.trajectory.steps;
  const rule = ['─'.repeat(column)];
  const steps = aligned(ours, theirs).flatMap(([a, b]) => {
    const one = rowsAt(left, a);
    const other = rowsAt(right, b);
    const isSame =
      a !== undefined && b !== undefined && contentOf(ours[a] as Step) === contentOf(theirs[b] as Step);
    const isFolded = isSame && !full && !other[0]?.startsWith('✗');
    return joined(one, isFolded ? [`${other[0]}: the same`.slice(0, column)] : other);
  });
  return [...joined(titleOf(left), titleOf(right)), ...joined(rule, rule), ...steps];
}

export const inColumns = (left: readonly string[], right: readonly string[], column: number): string[] =>
  Array.from({ length: Math.max(left.length, right.length) }, (_, at) => {
    const row = left[at] ?? '';
    return `${row}${' '.repeat(Math.max(0, column - cellsIn(row)) + 2)}${right[at] ?? ''}`.trimEnd();
  });
