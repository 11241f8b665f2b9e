import { wholePoints } from '../../src/platform/statistics/points.js';
import { wilson } from '../../src/platform/statistics/wilson.js';

/** How many of the items pass the test, with the 95% Wilson interval. */
export function rate<Item>(items: readonly Item[], test: (item: Item) => unknown): string {
  const count = items.filter(test).length;
  const { low, high } = wilson(count, items.length);
  if (items.length === 0) return 'none';
  return `${count} of ${items.length}, ${wholePoints(count / items.length)}% (${wholePoints(low)}–${wholePoints(high)})`;
}
