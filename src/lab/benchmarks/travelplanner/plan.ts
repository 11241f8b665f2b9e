import { isObject, type JsonObject } from '../../../core/json.js';
import { textOf } from '../../../traces/values.js';
import { valueIn } from './queries.js';

const meals = ['breakfast', 'lunch', 'dinner'] as const;
export const fields = ['transportation', ...meals, 'attraction', 'accommodation'] as const;

/** A field is empty where the plan has `-` or nothing. */
export interface Day extends Record<(typeof fields)[number] | 'current_city', string> {
  /** From 1. */
  number: number;
  /** As the plan has it. */
  given: JsonObject;
}

export interface Venue {
  name: string;
  city: string;
}

/** The days of a reply: its last list of them, or else the paper's layout of `Day 1:` and labelled lines. */
export function daysIn(reply: string): Day[] {
  const starts = [...reply.matchAll(/\[\s*\{/g)].map(({ index }) => index);
  const lists = starts.map((start) => valueIn(reply.slice(start).replace(/(\}[\s,]*\])[\s\S]*/, '$1')));
  const listed = lists.findLast(
    (list) => Array.isArray(list) && list.some((day) => isObject(day) && 'current_city' in day),
  );
  return (Array.isArray(listed) ? listed.filter(isObject) : labelled(reply)).map(dayOf);
}

function labelled(reply: string): JsonObject[] {
  const [, ...parts] = reply.replaceAll('**', '').split(/^[#\s]*Day \d+\b.*$/m);
  const days = parts.map((part, at) => {
    const lines = [
      ...part.matchAll(
        /^[-* ]*(Current City|Transportation|Breakfast|Lunch|Dinner|Attraction|Accommodation)s?:(.*)/gim,
      ),
    ];
    const pairs = lines.map(([, label = '', value = '']) => [
      label.toLowerCase().replace(' ', '_'),
      value.trim(),
    ]);
    return { days: at + 1, ...Object.fromEntries(pairs) };
  });
  return days.filter((day) => 'current_city' in day);
}

function dayOf(given: JsonObject, at: number): Day {
  const texts = [...fields, 'current_city'].map((field) => {
    const value = given[field];
    const text = Array.isArray(value) ? value.map((item) => `${textOf(item)};`).join('') : textOf(value);
    return [field, text === '-' ? '' : text];
  });
  return { ...Object.fromEntries(texts), number: at + 1, given };
}

const withoutState = (city: string): string => city.replace(/\([^)]*\).*/s, '');

/** From `Name, City`, split at the last comma. */
export function placeIn(text: string): Venue {
  const at = text.lastIndexOf(',');
  return at < 0
    ? { name: '-', city: '-' }
    : { name: text.slice(0, at).trim(), city: withoutState(text.slice(at + 1)).trim() };
}

/** The two cities of `from A to B`. */
export function legIn(text: string): [from: string, to: string] | undefined {
  const [, from, to] = /from\s+(.+?)\s+to\s+([^,]+)/.exec(text) ?? [];
  return from && to ? [withoutState(from), withoutState(to)] : undefined;
}

export const citiesOf = ({ current_city: text }: Day): string[] => legIn(text) ?? [withoutState(text)];

export const travels = (day: Day): boolean => legIn(day.current_city) !== undefined;

export const mealsOf = (day: Day): string[] => meals.map((meal) => day[meal]).filter(Boolean);

/** The official scorer drops what follows the last semicolon. */
export const attractionsOf = ({ attraction }: Day): string[] => attraction.split(';').slice(0, -1);

/** Each stretch of equal values. */
export function stretchesOf(values: readonly string[]): { value: string; start: number; length: number }[] {
  const starts = values.flatMap((value, start) =>
    start > 0 && value === values[start - 1] ? [] : { value, start },
  );
  return starts.map((one, at) => ({ ...one, length: (starts[at + 1]?.start ?? values.length) - one.start }));
}
