import type { ReactNode } from 'react';
import type { Lift } from '../../src/core/proof.js';
import { points } from '../format.js';
import type { Tone } from './badge.js';

/** The figure always stands beside it, so it says nothing to a screen reader. */
export function Bar({ share, tone }: { share: number; tone: Tone }): ReactNode {
  return (
    <span className={`bar ${tone}`} aria-hidden="true">
      <i style={{ width: `${100 * share}%` }} />
    </span>
  );
}

export function Sparkline({ rates }: { rates: readonly (number | null)[] }): ReactNode {
  const top = Math.max(...rates.map((rate) => rate ?? 0)) || 1;
  const corners = rates.flatMap((rate, at) =>
    rate === null ? [] : `${1 + (94 * at) / (rates.length - 1)},${22 - (20 * rate) / top}`,
  );
  return (
    <svg className="sparkline" viewBox="0 0 96 24" aria-hidden="true">
      <polyline points={corners.join(' ')} />
    </svg>
  );
}

export const liftText = ({ difference, low, high }: Lift): string =>
  `${points(difference)} (${points(low)} to ${points(high)})`;

/** A difference and its interval, on a scale from −100 to +100 points with nought marked. */
export function IntervalBar({ lift, tone }: { lift: Lift; tone: Tone }): ReactNode {
  const place = (difference: number): number => 50 + 50 * Math.max(-1, Math.min(1, difference));
  return (
    <span className={`interval ${tone}`} aria-hidden="true">
      <i style={{ left: `${place(lift.low)}%`, right: `${100 - place(lift.high)}%` }} />
      <b style={{ left: `${place(lift.difference)}%` }} />
    </span>
  );
}
