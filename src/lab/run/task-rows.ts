import { UnrepeatError } from '../../core/errors.js';
import { isObject, type Json } from '../../core/json.js';

export interface TaskRow {
  task: { id: string; input: string };
  /** The right answers. Only the evaluator and diagnosis see them. */
  expected?: string[];
}

/** Checks the rows of a task file or a module. A task with no id is numbered from 1. */
export function taskRows(rows: readonly { place: string; values: unknown }[]): TaskRow[] {
  const places = new Map<string, string>();
  return rows.map(({ place, values }, at) => {
    const {
      id: givenId,
      input,
      expected,
    } = isObject(values) ? values : { id: null, input: values as Json, expected: null };
    const id = textOf(givenId).trim() || `${at + 1}`;
    if (!textOf(input).trim()) throw new UnrepeatError(`${place} has no \`input\`. Each task needs one.`);
    if (places.has(id))
      throw new UnrepeatError(
        `${place} has the id "${id}", and so does ${places.get(id)}. Give each task its own id.`,
      );
    places.set(id, place);

    const answers = (Array.isArray(expected) ? expected : [expected])
      .map(textOf)
      .filter((answer) => answer.trim());
    return { task: { id, input: textOf(input) }, expected: answers.length > 0 ? answers : undefined };
  });
}

function textOf(value: Json | undefined): string {
  if (typeof value === 'string') return value;
  return value == null ? '' : JSON.stringify(value);
}
