import { isObject, type Json, type JsonObject } from '../../core/json.js';

/** Keys come from traces, so one may be `toString`. */
export const own = (object: JsonObject, key: string): Json | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/**
 * Whether a value does what the right one does. Keys that the right one lacks are ignored, and so is
 * the order in a list of plain values. `lenient` also forgives letter case, and a number given as text.
 */
export function alike(given: Json | undefined, right: Json | undefined, lenient = false): boolean {
  if (isObject(right)) {
    return isObject(given) && Object.keys(right).every((key) => alike(own(given, key), right[key], lenient));
  }
  if (Array.isArray(right)) {
    if (!Array.isArray(given) || given.length !== right.length) return false;
    const ordered = right.some((item) => typeof item === 'object');
    const [ours, theirs] = ordered ? [given, right] : [given.toSorted(), right.toSorted()];
    return theirs.every((item, index) => alike(ours[index], item, lenient));
  }
  if ((given ?? null) === (right ?? null)) return true;
  return lenient && typeof given !== 'object' && plain(given) === plain(right);
}

const plain = (value: unknown): string => String(value).trim().toLowerCase();

/** The value with only the keys that its JSON Schema declares, where it declares any. */
export function declaredPart(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  if (Array.isArray(value)) return value.map((item) => declaredPart(item, schema.items));
  const { properties } = schema;
  if (!isObject(value) || !isObject(properties) || schema.additionalProperties) return value;
  const entries = Object.entries(value).filter(([key]) => Object.hasOwn(properties, key));
  return Object.fromEntries(entries.map(([key, part]) => [key, declaredPart(part ?? null, properties[key])]));
}

export interface Difference {
  /** The keys that lead to it. Lists on the way are passed through. */
  path: readonly string[];
  given?: Json;
  right?: Json;
}

/** The innermost part in which two unlike values first differ. */
export function firstDifference(given: Json | undefined, right: Json | undefined): Difference {
  if (Array.isArray(right) && Array.isArray(given) && given.length === right.length) {
    const at = right.findIndex((item, index) => !alike(given[index], item));
    if (at >= 0) return firstDifference(given[at], right[at]);
  }
  if (isObject(right) && isObject(given)) {
    const key = Object.keys(right).find((one) => !alike(own(given, one), right[one]));
    const inner = key === undefined ? undefined : firstDifference(own(given, key), right[key]);
    if (key !== undefined && inner) return { ...inner, path: [key, ...inner.path] };
  }
  return { path: [], given, right };
}

/** `date` in `legs`, for the path from `legs` to `date`. */
export const pathText = (path: readonly string[]): string =>
  path
    .map((key) => `\`${key}\``)
    .reverse()
    .join(' in ');
