import { withoutAdvice } from '../core/advice.js';
import type { Listing } from '../core/catalogue.js';
import { fingerprint, type Json } from '../core/json.js';
import type { StoredTrace } from '../core/store.js';
import type { Fault } from '../core/taxonomy.js';
import type { Source, Step } from '../core/trial.js';
import { readable } from './line-breaks.js';
import { textTerms, wordsIn } from './words.js';

/** What a list of runs can be filtered by. */
export type Filter = 'outcome' | 'judge' | 'type' | 'model' | 'tag' | 'project' | 'state';

/** What runs can be picked by, beside their words. */
export type Facet = Filter | 'task' | 'name' | 'source' | 'parent';

/** No word begins with an underscore, so nothing that a trace says can pass for a facet. */
export const facetTerm = (facet: Facet, value: string): string => `_${fingerprint([facet, value], 16)}`;

/** Finds what is called exactly that, such as "Task 12", whatever its case and punctuation. */
export const nameTerm = (name: string): string => facetTerm('name', wordsIn(name).join(' '));

/** Finds the runs that a source gave this id, or the sub-agents that name it as their caller. */
export const sourceTerm = (facet: 'source' | 'parent', { format }: Source, id: string): string =>
  facetTerm(facet, `${format} ${id}`);

/** Characters that are read of one text, and words that are kept of one run. */
const most = { characters: 20_000, words: 20_000 };

const searched = (text = ''): string => withoutAdvice(text).slice(0, most.characters);

/** With no quotes or escapes, which would join a word to the line break before it. */
function plainText(value: Json | undefined): string {
  if (typeof value === 'string') return readable(value);
  if (Array.isArray(value)) return value.map(plainText).join(', ');
  if (typeof value !== 'object' || value === null) return `${value}`;
  return Object.entries(value)
    .map(([name, field]) => `${name}: ${plainText(field)}`)
    .join(', ');
}

/** What a search reads of a step. The system prompt is left out, since every run has it. */
export function stepTexts({ role, text, calls = [] }: Step): string[] {
  if (role === 'system') return [];
  const made = calls.map((call) => searched(`${call.name}(${plainText(call.arguments)})`));
  return [readable(searched(text)), ...made];
}

export function wordTerms(
  { trajectory, source, verdict }: StoredTrace,
  faults: readonly Fault[],
  listing: Listing,
): string[] {
  const about = [
    listing.id,
    listing.id.slice(0, 8),
    listing.task,
    listing.file,
    listing.project,
    source.id,
    listing.model,
    ...listing.tags,
    verdict?.feedback,
    ...faults.map(({ reason }) => reason),
    trajectory.task.input,
    trajectory.output,
  ];
  return textTerms([...about.map(searched), ...trajectory.steps.flatMap(stepTexts)].join(' '), most.words);
}
