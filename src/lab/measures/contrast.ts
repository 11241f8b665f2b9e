import { holm } from '../../platform/statistics/holm.js';
import { mean, pairedInterval } from '../../platform/statistics/paired-interval.js';
import { signFlipTest } from '../../platform/statistics/sign-flip.js';
import type { Interval } from '../../platform/statistics/wilson.js';
import { type ObservationsByTask, scoresAt } from './scores.js';

/** A method against a baseline, task by task. */
export interface Contrast extends Interval {
  /** The method's rate less the baseline's. */
  difference: number;
  /** Tasks that passed more often with the method, and less often. */
  fixed: string[];
  broken: string[];
  p: number;
}

export interface Conclusion {
  /** Corrected for every comparison in the experiment. */
  adjustedP: number;
  conclusion: 'better' | 'worse' | 'not enough evidence';
}

const level = 0.05;

/** Both are held to `trials`. */
export function contrast(method: ObservationsByTask, baseline: ObservationsByTask, trials: number): Contrast {
  const tasks = [...method.keys()];
  const [repeats = []] = method.values();
  const before = scoresAt(baseline, trials);
  const differences = scoresAt(method, trials).map((score, at) => score - (before[at] ?? 0));
  const gained = differences.map((difference) => Math.round(difference * repeats.length));
  return {
    difference: mean(gained) / (repeats.length || 1),
    ...pairedInterval(differences),
    fixed: tasks.filter((_, at) => (gained[at] ?? 0) > 0),
    broken: tasks.filter((_, at) => (gained[at] ?? 0) < 0),
    p: signFlipTest(gained),
  };
}

export function concluded<C extends Contrast>(contrasts: readonly C[]): (C & Conclusion)[] {
  const adjusted = holm(contrasts.map(({ p }) => p));
  return contrasts.map((one, at) => {
    const adjustedP = adjusted[at] ?? 1;
    const direction = one.difference > 0 ? 'better' : 'worse';
    return { ...one, adjustedP, conclusion: adjustedP < level ? direction : 'not enough evidence' };
  });
}
