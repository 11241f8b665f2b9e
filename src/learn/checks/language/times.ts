import { Duration, Failure, preview, Timestamp } from './values.js';

const isoTime = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/;

/** A time with no zone is in UTC, so that the answer is the same on every machine. */
export function timestampOf(text: string): Timestamp | Failure {
  const [, day = '', time = '00:00', zone = 'Z'] = isoTime.exec(text.trim()) ?? [];
  const ms = day && isRealDay(day) ? Date.parse(`${day}T${time}${zone === 'UTC' ? 'Z' : zone}`) : Number.NaN;
  if (!Number.isNaN(ms)) return new Timestamp(ms);
  return new Failure(`${preview(text)} is no date such as 2025-03-01 or 2025-03-01T14:30:00Z`);
}

/** `Date` would take the 30th of February for a day in March. */
function isRealDay(day: string): boolean {
  const date = Number(day.slice(-2));
  return date <= 28 || new Date(day).getUTCDate() === date;
}

export const msPer = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const durationPart = /(\d{1,15}(?:\.\d{1,9})?)(ms|[smhd])/g;

export function durationOf(text: string): Duration | Failure {
  const isWhole = text.length < 100 && /\d/.test(text) && /^-?$/.test(text.replace(durationPart, ''));
  if (!isWhole) return new Failure(`${preview(text)} is no duration such as 90m, 24h or 30d`);
  let ms = 0;
  for (const [, count, unit] of text.matchAll(durationPart))
    ms += Number(count) * msPer[unit as keyof typeof msPer];
  return new Duration(text.startsWith('-') ? -ms : ms);
}
