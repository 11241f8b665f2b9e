import type { FailureType } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import type { Trend, Trends } from '../../learn/taxonomy/trends.js';
import { counted, table } from './text.js';

const mostTypes = 12;
const mostUncertain = 6;

/** Two sections: the commonest types in each slice, and what changed. */
export function trendsView(
  trends: Trends | undefined,
  types: readonly FailureType[],
  width: number,
): string[][] {
  if (!trends) return [];
  if (trends.tested.length === 0) return [[`No trend to report: ${nothingToCompare(trends)}`]];
  const { since, by, changes } = trends;
  const title = since
    ? `Runs before and since ${since.replace(/(T00:00)?:00\.000Z$|:\d\d\.\d+Z$/, '').replace('T', ' ')} UTC`
    : `Runs by ${by}`;
  const certain = changes.filter(({ significant }) => significant);
  const uncertain = changes.filter(({ significant }) => !significant);
  const line = (trend: Trend): string => `   ${changeText(trend, trends)}`;
  return [
    [title, ...shares(trends, types.slice(0, mostTypes), width - 3).map((row) => `   ${row}`)],
    [
      certain.length > 0
        ? 'Changes that are unlikely to be chance'
        : 'No type rose or fell by more than chance would give.',
      ...certain.map(line),
      ...(uncertain.length > 0 ? ['On one side only, but in too few tasks to rule out chance'] : []),
      ...uncertain.slice(0, mostUncertain).map(line),
      ...(uncertain.length > mostUncertain
        ? [`   and ${uncertain.length - mostUncertain} more, which --json lists`]
        : []),
    ],
  ];
}

function nothingToCompare({ since, by, only, slices }: Trends): string {
  const names = slices.map(({ name }) => name);
  if (since)
    return `every run is from ${names[0] === 'since' ? 'after' : 'before'} ${since}. A run with no timestamp counts from when it was imported.`;
  if (names.length === 0) return `no run names a ${by}.`;
  if (only !== undefined && !names.includes(only))
    return `no run has the ${by} "${only}". There are: ${names.join(', ')}.`;
  return `every run has the ${by} ${only ?? names.join(', ')}.`;
}

function shares({ slices }: Trends, types: readonly FailureType[], width: number): string[] {
  const cell = (count: number, runs: number): string =>
    count > 0 ? `${count} (${percent(count, runs)})` : '0';
  const headers = slices.map(({ name }) =>
    clipped(name, Math.max(9, Math.floor((width - 40) / slices.length))),
  );
  const rows = [
    ['', ...headers],
    ['All runs', ...slices.map(({ runs }) => `${runs}`)],
    ...types.map(({ id, name }) => [name, ...slices.map(({ counts, runs }) => cell(counts[id] ?? 0, runs))]),
  ];
  const taken = Math.max(
    ...table(rows.map((row) => row.slice(1)))
      .split('\n')
      .map(({ length }) => length),
  );
  return table(
    rows.map(([name = '', ...cells]) => [clipped(name, Math.max(12, width - taken - 2)), ...cells]),
  ).split('\n');
}

const percent = (count: number, runs: number): string => `${Math.round((100 * count) / runs) || '<1'}%`;

const words = { new: 'New', rising: 'Rising', falling: 'Falling', gone: 'Gone', unseen: 'Not seen' };

function changeText({ name, change, slice, inside, outside }: Trend, { since }: Trends): string {
  const counts = `${inside.count} of ${counted(inside.runs, 'run')}, against ${outside.count} of ${outside.runs}`;
  // Models and tags come in no certain order, so a type that only one of them has is not called new.
  const word = change === 'new' && !since ? 'Only' : words[change];
  return `${word}${since ? '' : ` in ${slice}`}: ${name}. ${counts} ${since ? 'before' : 'others'}.`;
}
