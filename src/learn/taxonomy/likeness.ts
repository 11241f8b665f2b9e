import { best } from '../../core/lists.js';
import type { FailureType } from '../../core/taxonomy.js';
import { isCommon, stemOf, wordsOf } from '../../platform/language/words.js';

export type Wording = Pick<FailureType, 'name' | 'definition' | 'formerNames'>;

/** Every type is an agent's mistake, so these tell no two apart. */
const filler = /^(agent|assistant|error|failure|mistake|issue|problem|type)s?$/;
const synonyms = new Map([
  ...['incorrect', 'invalid', 'bad', 'erroneous'].map((word) => [word, 'wrong'] as const),
  ...['parameter', 'parameters', 'param', 'arg'].map((word) => [word, 'argument'] as const),
  ...['no', 'never', 't', 'without'].map((word) => [word, 'not'] as const),
]);

function termsOf(text: string): Set<string> {
  const words = wordsOf(text)
    .map((word) => synonyms.get(word) ?? word)
    .filter((word) => word === 'not' || !(isCommon(word) || filler.test(word)));
  const stems = words.map((word) => (/^[a-z]{4,}$/.test(word) ? stemOf(word) : word));
  return new Set([...stems, ...(text.match(/\d+/g) ?? [])]);
}

function overlap(a: string, b: string): number {
  const [left, right] = [termsOf(a), termsOf(b)];
  const shared = [...left].filter((term) => right.has(term)).length;
  return shared && shared / (left.size + right.size - shared);
}

/** Equal for names that differ only in letter case, spacing or punctuation. */
export const nameKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}`]+/gu, ' ')
    .trim();

/**
 * Zero unless they are near-duplicates. A wrong merge hides a failure and a missed one only repeats it,
 * so the names must nearly coincide, or the definitions must while the names half do.
 */
function likeness(a: Wording, b: Wording): number {
  const names = [b.name, ...(b.formerNames ?? [])];
  if (names.some((name) => nameKey(name) === nameKey(a.name))) return 3;
  const name = Math.max(...names.map((other) => overlap(a.name, other)));
  if (name < 0.5) return 0;
  const definition = overlap(a.definition, b.definition);
  return name >= 0.8 || definition >= 0.7 ? name + definition : 0;
}

export function nearDuplicate<T extends Wording>(wording: Wording, types: readonly T[]): T | undefined {
  const nearest = best(types, (type) => likeness(wording, type));
  return nearest && likeness(wording, nearest) > 0 ? nearest : undefined;
}
