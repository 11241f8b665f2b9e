import { InvalidArgumentError, Option } from 'commander';
import type { Slicing } from '../learn/taxonomy/slices.js';

export interface TrendFlags {
  since?: string;
  by?: Pick<Slicing, 'by' | 'only'>;
}

/** For every command that reports which types are new, rising or gone. `slicingOf` reads them. */
export function trendOptions(): Option[] {
  return [
    new Option('--since <when>', 'compare runs before and since this date, or an age such as 7d')
      .argParser((text) => moment(text))
      .conflicts('by'),
    new Option('--by <field>', 'compare runs by model or tag: model, tag, model=NAME or tag=NAME').argParser(
      field,
    ),
  ];
}

export const slicingOf = ({ since, by }: TrendFlags): Slicing => ({ since, ...by });

const hoursIn = { h: 1, d: 24, w: 168 };

/** A date or a time with no zone is in UTC, as traces' own times are shown. */
export function moment(text: string, now = Date.now()): string {
  const [, count, unit] = /^(\d{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?$/.exec(text.trim().toLowerCase()) ?? [];
  if (unit)
    return new Date(now - Number(count) * hoursIn[unit as keyof typeof hoursIn] * 3_600_000).toISOString();
  const [, day, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text.trim()) ?? [];
  const parsed = new Date(`${day}T${time}${zone}`).toJSON();
  // A date rolls 30 February over into March.
  if (day && parsed && new Date(day).toJSON().startsWith(day)) return parsed;
  throw new InvalidArgumentError(
    'Give a date such as 2026-03-01 or 2026-03-01T14:00Z, or an age such as 12h, 7d or 2w.',
  );
}

function field(text: string): TrendFlags['by'] {
  const [, by, only] = /^(model|tag)s?(?:=(.+))?$/i.exec(text.trim()) ?? [];
  if (by) return { by: by.toLowerCase() as Slicing['by'], only };
  throw new InvalidArgumentError('Give model, tag, model=NAME or tag=NAME.');
}
