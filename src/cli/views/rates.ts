import type { ConstraintRates, Share } from '../../lab/measures/constraints.js';
import type { PassK } from '../../platform/statistics/pass-k.js';

const shareText = (share: Share | undefined): string =>
  share ? `${share.met}/${share.of}  ${((100 * share.met) / share.of).toFixed(1)}%` : '–';

/** A row for each constraint and each group's two rates, with a column for each set of results. */
export function constraintRows(columns: readonly (ConstraintRates | undefined)[]): string[][] {
  const shares = columns.map(
    ({ each, groups } = { each: [], groups: [] }) =>
      new Map<string, Share>([
        ...groups.flatMap(({ name, micro, macro }): [string, Share][] => [
          [`${name}, micro`, micro],
          [`${name}, macro`, macro],
        ]),
        ...each.map((one): [string, Share] => [one.name, one]),
      ]),
  );
  const names = new Set(shares.flatMap((column) => [...column.keys()]));
  return [...names].map((name) => [name, ...shares.map((column) => shareText(column.get(name)))]);
}

export const passKNote = 'pass^k is the chance that all of k runs of a task pass, and pass@k that any does.';

export const passKHeader = (points: readonly PassK[]): string[] => points.map(({ k }) => `k=${k}`);

export function passKRows(points: readonly PassK[]): string[][] {
  return [
    ['pass^k', ...points.map(({ all }) => all.toFixed(3))],
    ['pass@k', ...points.map(({ any }) => any.toFixed(3))],
  ];
}
