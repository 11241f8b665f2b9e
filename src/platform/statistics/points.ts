/** A share, or a difference of two, in whole percentage points. Halves go away from zero, so a loss rounds as a gain does. */
export function wholePoints(difference: number): number {
  const size = Math.round(Number((100 * Math.abs(difference)).toFixed(9)));
  return difference < 0 && size > 0 ? -size : size;
}

/** Such as `+10`, `0` or `-4`. Pages and tables pass a true minus sign. */
export function pointsText(difference: number, minus = '-'): string {
  const points = wholePoints(difference);
  return points < 0 ? `${minus}${-points}` : `${points > 0 ? '+' : ''}${points}`;
}
