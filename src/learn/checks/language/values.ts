import { clipped } from '../../../core/text.js';

export class Timestamp {
  constructor(readonly ms: number) {}
}

export class Duration {
  constructor(readonly ms: number) {}
}

/** Why an expression has no value. It is returned and not thrown, since `&&` and `||` can do without one side. */
export class Failure {
  constructor(readonly reason: string) {}
}

export type Fields = { readonly [key: string]: Value };

/** There is one kind of number, as in JSON. `undefined` is what `.?` gives for a missing field. */
export type Value =
  string | number | boolean | null | undefined | Timestamp | Duration | readonly Value[] | Fields;

export type Outcome = Value | Failure;

export type Kind = 'string' | 'number' | 'bool' | 'null' | 'timestamp' | 'duration' | 'list' | 'map';

export function kindOf(value: Value): Kind {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'bool';
  if (value === null || value === undefined) return 'null';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Timestamp) return 'timestamp';
  return value instanceof Duration ? 'duration' : 'map';
}

export const isList = (value: Outcome): value is readonly Value[] => Array.isArray(value);

export const isMap = (value: Value): value is Fields => kindOf(value) === 'map';

const longestPreview = 100;

/** A short text for a value, at a cost that does not grow with the value. */
export function preview(value: Value): string {
  return clipped(written(value, longestPreview), longestPreview);
}

function written(value: Value, room: number): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, room));
  if (value instanceof Timestamp) return new Date(value.ms).toJSON();
  if (value instanceof Duration) return `${Number((value.ms / 3_600_000).toFixed(3))}h`;
  if (typeof value !== 'object' || value === null) return String(value ?? null);
  let text = '';
  for (const key of isList(value) ? value.keys() : Object.keys(value)) {
    if (text.length >= room) break;
    if (text) text += ', ';
    if (typeof key === 'string') text += `${key.slice(0, room)}: `;
    text += written((value as Fields)[key], Math.max(0, room - text.length - 1));
  }
  return isList(value) ? `[${text}]` : `{${text}}`;
}
