import { isObject, type Json, type JsonObject } from '../core/json.js';
import { parseJson } from '../platform/parsing/json-text.js';

/** A field of a record that nothing has checked. The functions here accept any value and never throw. */
export type Field = Json | undefined;

const nothing: JsonObject = Object.freeze({});

export const isList = (value: Field): value is readonly Json[] => Array.isArray(value);
export const objectOf = (value: Field): JsonObject => (isObject(value) ? value : nothing);
export const listOf = (value: Field): readonly Json[] => (isList(value) ? value : []);
export const objectsOf = (value: Field): JsonObject[] => listOf(value).filter(isObject);

export function textOf(value: Field): string {
  if (typeof value === 'string') return value;
  return value == null ? '' : JSON.stringify(value);
}

/** An id or a name: the first value that is a number or a string with something in it. */
export function nameOf(...values: Field[]): string | undefined {
  for (const value of values) {
    if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return String(value);
  }
  return undefined;
}

export function numberOf(value: Field): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export function namesOf(value: Field): string[] | undefined {
  const names = listOf(unwrapped(value)).flatMap((name) => nameOf(name) ?? []);
  return names.length > 0 ? names : undefined;
}

/** The object or array that a string holds, encoded up to three times. Anything else is left as it is. */
export function unwrapped(value: Field): Field {
  let inner = value;
  for (let times = 0; times < 3 && typeof inner === 'string' && /^\s*["[{]/.test(inner); times++) {
    const parsed = parseJson(inner);
    if (parsed === undefined) break;
    inner = parsed;
  }
  return inner;
}

/** A field under its `camelCase` name, its `snake_case` one, or all in lower case as a table gives it. */
export function field(record: JsonObject, name: string): Field {
  let other = spellings.get(name);
  if (!other) {
    other = [name.replace(/[A-Z]/g, '_$&').toLowerCase(), name.toLowerCase()];
    spellings.set(name, other);
  }
  return record[name] ?? record[other[0]] ?? record[other[1]];
}

/** The names come from our code, so there are few. */
const spellings = new Map<string, [snake: string, lower: string]>();

/** Milliseconds since 1970, from ISO 8601 (UTC if it has no zone), `[seconds, nanoseconds]`, or a count of any unit. */
export function timeOf(value: Field): number | undefined {
  if (isList(value)) return timeOf((numberOf(value[0]) ?? 0) + (numberOf(value[1]) ?? 0) / 1e9);
  const count = numberOf(value);
  if (count !== undefined) {
    const time = millisecondsOf(count);
    return time > 0 && time < 1e14 ? time : undefined;
  }
  const [, day, clock, fraction = '', zone] = isoTime.exec(typeof value === 'string' ? value : '') ?? [];
  const time = day ? Date.parse(`${day}T${clock}${zone || 'Z'}`) + Number(`0${fraction}`) * 1e3 : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

const isoTime = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)? ?(Z|[+-]\d\d:?\d\d)?/;

export function isoOf(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

const passWords = /^(?:pass(?:ed)?|true|yes|y|success|correct|resolved|1(?:[.,]0+)?)$/i;
const failWords = /^(?:fail(?:ed|ure)?|false|no|n|incorrect|unresolved|0(?:[.,]0+)?)$/i;

/** Pass or fail, true or false, 1 or 0, in any case. Undefined for anything else. */
export function outcomeOf(value: Field): boolean | undefined {
  if (typeof value === 'object' || value === undefined) return undefined;
  const word = String(value).trim();
  if (passWords.test(word)) return true;
  return failWords.test(word) ? false : undefined;
}

/** The size of a time since 1970 tells its unit: nanoseconds, microseconds, milliseconds or seconds. */
function millisecondsOf(count: number): number {
  if (count > 1e17) return count / 1e6;
  if (count > 1e14) return count / 1e3;
  return count > 1e11 ? count : count * 1e3;
}
