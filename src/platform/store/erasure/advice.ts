import { isObject, type Json } from '../../../core/json.js';
import { mapStrings } from '../../../core/map-strings.js';
import type { Sql } from '../database.js';
import { erasedAmong, markOf } from './marks.js';

export const erasedText = '[erased]';

const open = '<advice>';
const close = '</advice>';

export const adviceMark = (agent: string, text: string): string => markOf(agent, 'advice', text);

/**
 * A trace, a span or a conversation's state, less the advice that `goes`. Advice quotes lessons, so it can hold
 * another run's words. A conversation's note becomes empty, so that nothing is sent in its place.
 */
export function withoutAdviceThat<T>(value: T, goes: (advice: string) => boolean): T {
  const changed = mapStrings(value, (text, key) => {
    if (key === 'note' && text && goes(text)) return erasedText;
    if (!text.includes(open)) return text;
    const [before, ...blocks] = text.split(open);
    const kept = blocks.map((block) => {
      const end = block.indexOf(close);
      return end >= 0 && goes(block.slice(0, end)) ? `\n${erasedText}\n${block.slice(end)}` : block;
    });
    return [before, ...kept].join(open);
  });
  if (!isObject(changed) || !Array.isArray(changed.notes)) return changed;
  const given: readonly Json[] = changed.notes;
  const notes = given.map((note) => {
    const isGoing = isObject(note) && typeof note.text === 'string' && note.text !== '' && goes(note.text);
    return isGoing ? { ...note, text: '', directions: undefined } : note;
  });
  return notes.every((note, at) => note === given[at]) ? changed : { ...changed, notes };
}

/** A process or a client may still hold advice that a prune took out of the store. */
export async function withoutErasedAdvice<T>(
  sql: Sql,
  agent: string,
  values: readonly T[],
): Promise<readonly T[]> {
  const erased = await erasedAmong(sql, agent, () => {
    const marks: string[] = [];
    const collect = (advice: string): boolean => {
      marks.push(adviceMark(agent, advice));
      return false;
    };
    for (const value of values) withoutAdviceThat(value, collect);
    return marks;
  });
  if (erased.size === 0) return values;
  return values.map((value) => withoutAdviceThat(value, (advice) => erased.has(adviceMark(agent, advice))));
}
