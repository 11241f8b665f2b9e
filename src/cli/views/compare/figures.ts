import type { Rate } from '../../../lab/measures/scores.js';
import { wholePoints } from '../../../platform/statistics/points.js';
import { percent } from '../text.js';

export const none = '–';

/** Such as `12/20  60% (39–78%)`. With repeats, the count need not be whole. */
export function rateText(rate: Rate | null | undefined): string {
  if (!rate) return none;
  const { passed, tasks, low, high } = rate;
  return `${Number(passed.toFixed(1))}/${tasks}  ${percent(rate.rate)} (${wholePoints(low)}–${percent(high)})`;
}

export const pText = (p: number): string => (p < 0.001 ? '<0.001' : p.toFixed(3));
