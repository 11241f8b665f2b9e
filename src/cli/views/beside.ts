import type { ShownRun } from '../../app/show-run.js';
import { canonical } from '../../core/json.js';
import type { Step } from '../../core/trial.js';
import { cellsIn, rowsOf } from './page.js';
import { runName, verdictText } from './runs.js';
import { type Layout, stepRows } from './steps.js';

type Pair = [left: number | undefined, right: number | undefined];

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
  const [ours, theirs] = [left.trajectory.steps, right.trajectory.steps];
  const rule = ['─'.repeat(column)];
  const steps = aligned(ours, theirs).flatMap(([a, b]) => {
    const [one, other] = [rowsAt(left, a), rowsAt(right, b)];
    const isSame =
      a !== undefined && b !== undefined && contentOf(ours[a] as Step) === contentOf(theirs[b] as Step);
    const isFolded = isSame && !full && !other[0]?.startsWith('✗');
    return joined(one, isFolded ? [`${other[0]}: the same`.slice(0, column)] : other);
  });
  return [...joined(titleOf(left), titleOf(right)), ...joined(rule, rule), ...steps];
}

const contentOf = ({ role, text, calls = [] }: Step): string =>
  canonical([role, text, calls.map((call) => [call.name, call.arguments])]);

const shapeOf = ({ role, speaker, calls = [], result }: Step): string =>
  [role, speaker, result?.name, ...calls.map(({ name }) => name)].join();

/** Past this many pairs, steps are set side by side in their order. */
const mostPairs = 4_000_000;

/** The order-keeping match that scores best. Equal steps count most, then calls of one tool, then turns of one speaker. */
export function aligned(left: readonly Step[], right: readonly Step[]): Pair[] {
  const [rows, columns] = [left.length, right.length];
  if (rows * columns > mostPairs)
    return Array.from({ length: Math.max(rows, columns) }, (_, at) => [
      at < rows ? at : undefined,
      at < columns ? at : undefined,
    ]);
  const ids = new Map<string, number>();
  const idOf = (key: string): number => ids.get(key) ?? ids.set(key, ids.size).size - 1;
  const keysOf = (step: Step) => ({
    content: idOf(contentOf(step)),
    shape: idOf(shapeOf(step)),
    role: step.role,
    isTool: Boolean(step.calls?.length || step.result),
  });
  const [ours, theirs] = [left.map(keysOf), right.map(keysOf)];
  const gain = (i: number, j: number): number => {
    const [a, b] = [ours[i], theirs[j]];
    if (!a || a.role !== b?.role) return -1;
    return a.content === b.content ? 12 : a.shape !== b.shape ? 1 : a.isTool ? 6 : 2;
  };
  const scores = new Int32Array((rows + 1) * (columns + 1));
  const score = (i: number, j: number): number => scores[i * (columns + 1) + j] ?? 0;
  for (let i = rows - 1; i >= 0; i--)
    for (let j = columns - 1; j >= 0; j--)
      scores[i * (columns + 1) + j] = Math.max(
        score(i + 1, j),
        score(i, j + 1),
        score(i + 1, j + 1) + gain(i, j),
      );

  const pairs: Pair[] = [];
  for (let [i, j] = [0, 0]; i < rows || j < columns; ) {
    if (gain(i, j) > 0 && score(i, j) === score(i + 1, j + 1) + gain(i, j)) pairs.push([i++, j++]);
    else if (j === columns || (i < rows && score(i, j) === score(i + 1, j))) pairs.push([i++, undefined]);
    else pairs.push([undefined, j++]);
  }
  return pairs;
}

export const inColumns = (left: readonly string[], right: readonly string[], column: number): string[] =>
  Array.from({ length: Math.max(left.length, right.length) }, (_, at) => {
    const row = left[at] ?? '';
    return `${row}${' '.repeat(Math.max(0, column - cellsIn(row)) + 2)}${right[at] ?? ''}`.trimEnd();
  });
