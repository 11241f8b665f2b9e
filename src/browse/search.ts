import type { Wanted } from '../core/catalogue.js';
import type { Store, StoredTrace } from '../core/store.js';
import { type Fault, prevailingFaults } from '../core/taxonomy.js';
import type { Taxonomy } from '../learn/taxonomy/taxonomy.js';
import { facetTerm, nameTerm, stepTexts } from './terms.js';
import { matchesIn, queryTerms, textTerms } from './words.js';

export interface Search {
  /** What a run must have. */
  wanted: Wanted[];
  /** The terms of its words, to mark. */
  terms: string[];
}

/** Where in a run a search found its words. */
export interface Excerpt {
  /** Absent where they are in the verdict's reason. */
  step?: number;
  text: string;
}

const most = { words: 20, ids: 50 };
const excerptRoom = { before: 20, after: 160 };

/** A run must have every word, in its own text or in the current name of one of its types. */
export async function searchFor(store: Store, taxonomy: Taxonomy, text: string): Promise<Search> {
  const name = await nameIn(store, text);
  const terms = queryTerms(text.replace(name, ' ')).slice(0, most.words);
  const types =
    terms.length > 0 ? taxonomy.current.map(({ id, name }) => ({ id, has: textTerms(name) })) : [];
  const words = terms.map(async (term) => [
    term,
    ...types.flatMap(({ id, has }) => (has.includes(term) ? facetTerm('type', id) : [])),
    ...(await idsFrom(store, term)),
  ]);
  return { wanted: [...(name ? [nameTerm(name)] : []), ...(await Promise.all(words))], terms };
}

/** The part that names a task as the page does, or a file by its path. It is empty unless some run has that name. */
async function nameIn({ catalogue }: Store, text: string): Promise<string> {
  const [withAttempt, task] = /\b(task\s+\S+)(?:[\s·]+attempt\s+\d+)?/i.exec(text) ?? [];
  const mayBeName = task !== undefined || /[/\\]/.test(text);
  for (const name of new Set(mayBeName ? [text, withAttempt, task] : []))
    if (name && (await catalogue.count([nameTerm(name)], { limit: 1 })) > 0) return name;
  return '';
}

/** Those that begin so. A run's own term is its whole id. */
async function idsFrom({ traces }: Store, idPrefix: string): Promise<string[]> {
  if (!/^[\da-f]{6,}$/.test(idPrefix)) return [];
  const ids: string[] = [];
  for await (const { id } of traces.heads({ idPrefix })) {
    ids.push(...queryTerms(id));
    if (ids.length >= most.ids) break;
  }
  return ids;
}

/** By the run's id. It reads these runs whole, so a list asks for it after it is shown. */
export async function excerpts(
  store: Store,
  ids: readonly string[],
  terms: readonly string[],
): Promise<Partial<Record<string, Excerpt>>> {
  const found: Partial<Record<string, Excerpt>> = {};
  const some = ids.slice(0, most.ids);
  const diagnoses = await store.taxonomy.diagnoses(some);
  for await (const trace of store.traces.read({ ids: some })) {
    const faults = prevailingFaults(diagnoses.filter(({ trajectory }) => trajectory === trace.id));
    found[trace.id] = excerptOf(trace, faults, terms.slice(0, most.words));
  }
  return found;
}

/** From the first text that has the most of the terms. */
function excerptOf(
  { trajectory, verdict }: StoredTrace,
  faults: readonly Fault[],
  terms: readonly string[],
): Excerpt | undefined {
  const texts: Excerpt[] = [
    ...trajectory.steps.flatMap((step) => stepTexts(step).map((text) => ({ step: step.index, text }))),
    ...faults.map(({ step, reason }) => ({ step, text: reason })),
    { text: verdict?.feedback ?? '' },
  ];
  let best: { count: number; excerpt?: Excerpt } = { count: 0 };
  for (const { step, text } of texts) {
    const lower = text.normalize('NFKC').toLowerCase();
    // A term is the start of its word, which is far quicker to look for.
    if (terms.filter((term) => lower.includes(term)).length <= best.count) continue;
    const matches = [...matchesIn(text, terms)];
    const count = new Set(matches.map(({ term }) => term)).size;
    if (count > best.count) best = { count, excerpt: { step, text: around(text, matches[0]?.start ?? 0) } };
    if (count === terms.length) break;
  }
  return best.excerpt;
}

function around(text: string, at: number): string {
  const start = Math.max(0, at - excerptRoom.before);
  const end = at + excerptRoom.after;
  const before = start > 0 ? `…${text.slice(start, at).replace(/^\S*\s/, '')}` : text.slice(0, at);
  return `${before}${text.slice(at, end)}${end < text.length ? '…' : ''}`.replace(/\s+/g, ' ');
}
