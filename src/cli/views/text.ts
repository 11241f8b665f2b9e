import { wholePoints } from '../../platform/statistics/points.js';
import { wilson } from '../../platform/statistics/wilson.js';

export const percent = (share: number): string => `${wholePoints(share)}%`;

export const whole = (count: number): string => Math.round(count).toLocaleString('en-US');

export const dollars = (cost: number): string => `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** Such as `12/20  60% (39–78%)`, with the 95% interval. */
export function rate(successes: number, total: number): string {
  if (total === 0) return '0/0';
  const { low, high } = wilson(successes, total);
  return `${successes}/${total}  ${percent(successes / total)} (${wholePoints(low)}–${percent(high)})`;
}

/** Such as `a, b and 3 more`. */
export function listed(names: readonly string[], most = 10): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows.reduce<number[]>(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [],
  );
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function indented(text: string, spaces = 2): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces));
}
