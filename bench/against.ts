import { mean, pairedInterval } from '../src/platform/statistics/paired-interval.js';
import { pointsText } from '../src/platform/statistics/points.js';

const points = (share: number): string => pointsText(share, '−');

/** Two cells of a table, for the same tasks in the same order: the gain with its interval, and those fixed and broken. */
export function against(baseline: readonly boolean[], other: readonly boolean[]): [string, string] {
  if (baseline.length !== other.length) throw new Error('The two sides must have the same tasks.');
  const differences = other.map((passed, at) => Number(passed) - Number(baseline[at]));
  const { low, high } = pairedInterval(differences);
  const counts = [1, -1].map((sign) => differences.filter((one) => one === sign).length);
  return [`${points(mean(differences))} (${points(low)} to ${points(high)})`, counts.join(', ')];
}
