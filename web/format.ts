import type { Grain } from '../src/core/catalogue.js';
import type { Diagnosis, Fault } from '../src/core/taxonomy.js';
import { clipped } from '../src/core/text.js';
import { pointsText, wholePoints } from '../src/platform/statistics/points.js';

export const whole = (count: number): string => count.toLocaleString('en', { maximumFractionDigits: 0 });
export const compact = (count: number): string => count.toLocaleString('en', { notation: 'compact' });
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** It never rounds a few to none, or most to all. */
export function percent(share: number): string {
  const rounded = wholePoints(share);
  if (rounded === 0 && share > 0) return '<1%';
  if (rounded === 100 && share < 1) return '>99%';
  return `${rounded}%`;
}

export const between = ({ low, high }: { low: number; high: number }): string =>
  `${wholePoints(low)}–${wholePoints(high)}%`;

export const points = (difference: number): string => pointsText(difference, '−');

export const dollars = (cost: number): string =>
  cost > 0 && cost < 0.005 ? '<$0.01' : cost.toLocaleString('en', { style: 'currency', currency: 'USD' });

/** In the reader's own time zone. */
export const moment = (at: string): string =>
  new Date(at).toLocaleString('en-GB', {
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
    year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
  });

export const day = (at: string): string => new Date(at).toLocaleDateString('en-GB', { dateStyle: 'medium' });

export function periodName(start: string, grain: Grain): string {
  const parts: Intl.DateTimeFormatOptions =
    grain === 'month'
      ? { month: 'long', year: 'numeric' }
      : { dateStyle: 'medium', timeStyle: grain === 'day' ? undefined : 'short' };
  return `${new Date(start).toLocaleString('en-GB', { ...parts, timeZone: 'UTC' })} UTC`;
}

/** Someone's words, as the name of a thing in a sentence. */
export const quoted = (text: string): string => `“${clipped(text.replaceAll('`', ''), 60)}”`;

export function runName(id: string, task?: string, trial?: number): string {
  return task === undefined
    ? `Run ${id.slice(0, 8)}`
    : `Task ${task}${trial === undefined ? '' : ` · attempt ${trial}`}`;
}

export function credit({
  author,
  model,
  carriedFrom,
  foundBy,
}: Pick<Diagnosis, 'author' | 'model' | 'carriedFrom'> & Pick<Fault, 'foundBy'>): string {
  if (foundBy) return `${credit({ author: foundBy })}, and kept by a person`;
  if (carriedFrom) return 'by a model, carried over from a similar run';
  return author === 'code' ? 'by code' : `by a ${author}${model ? ` (${model})` : ''}`;
}

/** It completes "The lesson is". */
export const standing = (status: string): string => (status === 'candidate' ? 'a candidate' : status);
