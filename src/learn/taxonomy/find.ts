import { UsageError } from '../../core/errors.js';
import type { FailureType } from '../../core/taxonomy.js';
import { clipped } from '../../core/text.js';
import { nameKey } from './likeness.js';
import { Taxonomy } from './taxonomy.js';

/** The current types that a person may mean. An id or a name that was merged away leads to what it became. */
export function typesMeant(
  types: readonly FailureType[],
  text: string,
): Record<'exactly' | 'byPrefix', FailureType[]> {
  const taxonomy = new Taxonomy(types);
  const [typed, key] = [text.trim().toLowerCase(), nameKey(text)];
  const where = (test: (type: FailureType) => unknown): FailureType[] => [
    ...new Set(types.filter(test).flatMap(({ id }) => taxonomy.type(id) ?? [])),
  ];
  const exactly = [
    where(({ id }) => id.toLowerCase() === typed),
    where(({ name, mergedInto }) => !mergedInto && nameKey(name) === key),
    where(({ name, formerNames = [] }) => [name, ...formerNames].some((one) => nameKey(one) === key)),
  ].find((found) => found.length > 0);
  const byPrefix = where(
    ({ id, name }) => key && (id.toLowerCase().startsWith(typed) || nameKey(name).startsWith(key)),
  );
  return { exactly: exactly ?? [], byPrefix };
}

/** By its id or its name, or the start of either. */
export function findType(types: readonly FailureType[], text: string): FailureType {
  const { exactly, byPrefix } = typesMeant(types, text);
  const found = exactly.length > 0 ? exactly : byPrefix;
  if (found.length > 1)
    throw ambiguous(
      text,
      found.map(({ id, name }) => ({ id, label: name })),
    );
  if (found[0]) return found[0];
  throw new UsageError(
    `There is no failure type "${text}". \`unrepeat taxonomy list\` shows them, and \`unrepeat taxonomy add\` makes one.`,
  );
}

export function ambiguous(text: string, choices: readonly { id: string; label: string }[]): UsageError {
  const first = choices.toSorted((a, b) => a.label.localeCompare(b.label)).slice(0, 10);
  const lines = first.map(({ id, label }) => `  ${id}  ${clipped(label, 200)}`);
  const more = choices.length > lines.length ? ['  …'] : [];
  return new UsageError(
    [`"${text}" could mean several things. Give one of these ids:`, ...lines, ...more].join('\n'),
  );
}
