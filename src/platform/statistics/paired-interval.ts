import { type Interval, z } from './wilson.js';

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

/**
 * The 95% interval of a difference between two rates on the same tasks. Give one difference for each
 * task, from -1 to 1. One imagined task each way keeps the interval open when few tasks differ; on
 * passes and failures that is the interval of Bonett and Price (2012).
 */
export function pairedInterval(differences: readonly number[]): Interval {
  const padded = [...differences, 1, -1];
  const centre = mean(padded);
  const margin = z * Math.sqrt(mean(padded.map((value) => (value - centre) ** 2)) / padded.length);
  return { low: Math.max(-1, centre - margin), high: Math.min(1, centre + margin) };
}
