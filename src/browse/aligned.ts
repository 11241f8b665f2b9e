import { canonical } from '../core/json.js';
import type { Step } from '../core/trial.js';

type Pair = [left: number | undefined, right: number | undefined];

/** Equal for steps that say and call the same. */
export const contentOf = ({ role, text, calls = [] }: Step): string =>
  canonical([role, text, calls.map((call) => [call.name, call.arguments])]);

const shapeOf = ({ role, speaker, calls = [], result }: Step): string =>
  [role, speaker, result?.name, ...calls.map(({ name }) => name)].join();

/** Past this many pairs, steps are set side by side in their order. */
const mostPairs = 4_000_000;

/** The order-keeping match that scores best. Equal steps count most, then calls of one tool, then turns of one speaker. */
export function aligned(left: readonly Step[], right: readonly Step[]): Pair[] {
  const rows = left.length;
  const columns = right.length;
  if (rows * columns > mostPairs)
    return Array.from({ length: Math.max(rows, columns) }, (_, at) => [
      at < rows ? at : undefined,
      at < columns ? at : undefined,
    ]);
  const ids = new Map<string, number>();
  const idOf = (key: string): number => {
    if (!ids.has(key)) ids.set(key, ids.size);
    return ids.get(key) as number;
  };
  const keysOf = (step: Step) => ({
    content: idOf(contentOf(step)),
    shape: idOf(shapeOf(step)),
    role: step.role,
    isTool: Boolean(step.calls?.length || step.result),
  });
  const ours = left.map(keysOf);
  const theirs = right.map(keysOf);
  const gain = (i: number, j: number): number => {
    const a = ours[i];
    const b = theirs[j];
    if (!a || a.role !== b?.role) return -1;
    if (a.content === b.content) return 12;
    if (a.shape !== b.shape) return 1;
    return a.isTool ? 6 : 2;
  };
  return bestPairs(rows, columns, gain);
}

/** The pairs, in order, with the greatest total gain. */
function bestPairs(rows: number, columns: number, gain: (i: number, j: number) => number): Pair[] {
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
  let i = 0;
  let j = 0;
  while (i < rows || j < columns) {
    const isMatch = gain(i, j) > 0 && score(i, j) === score(i + 1, j + 1) + gain(i, j);
    const isLeftAlone = j === columns || (i < rows && score(i, j) === score(i + 1, j));
    const takesLeft = isMatch || isLeftAlone;
    const takesRight = isMatch || !isLeftAlone;
    pairs.push([takesLeft ? i : undefined, takesRight ? j : undefined]);
    if (takesLeft) i++;
    if (takesRight) j++;
  }
  return pairs;
}
