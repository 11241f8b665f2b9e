export interface Interval {
  low: number;
  high: number;
}

/** A standard normal value lies within this of zero 95% of the time. */
export const z = 1.959963984540054;

/** The 95% Wilson score interval of a rate. */
export function wilson(successes: number, total: number): Interval {
  if (total === 0) return { low: 0, high: 1 };
  const centre = (successes + z ** 2 / 2) / (total + z ** 2);
  const margin = (z * Math.sqrt((successes * (total - successes)) / total + z ** 2 / 4)) / (total + z ** 2);
  return { low: successes === 0 ? 0 : centre - margin, high: successes === total ? 1 : centre + margin };
}
