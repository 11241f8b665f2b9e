import { UsageError } from '../core/errors.js';
import type { Lesson } from '../core/lesson.js';
import type { Store, StoredTrace, TraceFilter, TraceHead } from '../core/store.js';
import { clipped } from '../core/text.js';
import { outcomeOf } from '../learn/examine/examine.js';
import { ambiguous, typesMeant } from '../learn/taxonomy/find.js';

export type Kind = 'trajectory' | 'type' | 'lesson';

interface Match {
  kind: Kind;
  id: string;
  label: string;
  exact: boolean;
}

/** One more than an error lists. */
const enough = 11;

const finders: Record<Kind, (store: Store, text: string) => Promise<Match[]>> = {
  async trajectory(store, text) {
    const typed = text.toLowerCase();
    const byId = /^[0-9a-f]+$/.test(typed) ? await runsWhere(store, { idPrefix: typed }, () => true) : [];
    // Eight digits are an id of ours beyond doubt, which spares a look at every run's names.
    const isOurs = byId.length > 0 && typed.length >= 8;
    const named = isOurs ? byId : await runsWhere(store, {}, (head) => namesOf(head).includes(text));
    const started =
      named.length + byId.length > 0 || text.length < 6
        ? byId
        : await runsWhere(store, {}, (head) => namesOf(head).some((name) => name.startsWith(text)));
    return (named.length > 0 ? named : started).map((head) => ({
      kind: 'trajectory',
      id: head.id,
      label: labelOf(head),
      exact: named.length > 0,
    }));
  },

  async type(store, text) {
    const { exactly, byPrefix } = typesMeant(await store.taxonomy.types(), text);
    const exact = exactly.length > 0;
    return (exact ? exactly : byPrefix).map(({ id, name }) => ({ kind: 'type', id, label: name, exact }));
  },

  async lesson({ lessons }, text) {
    const same = (await lessons.versions(text)).slice(-1);
    const found =
      same.length > 0
        ? same
        : (await lessons.list()).filter(({ id }) => id.toLowerCase().startsWith(text.toLowerCase()));
    return found.map(({ id, rule }) => ({
      kind: 'lesson',
      id,
      label: clipped(rule, 60),
      exact: id === text,
    }));
  },
};

export function namesOf({ task, source: { trial, id } }: TraceHead): string[] {
  const names = [task !== undefined && trial !== undefined && `${task}/${trial}`, task, id];
  return names.filter((name) => typeof name === 'string');
}

export const labelOf = (head: TraceHead): string =>
  [namesOf(head)[0], outcomeOf(head), head.source.file].filter(Boolean).join('  ');

export async function runsWhere(
  store: Store,
  filter: TraceFilter,
  test: (head: TraceHead) => boolean,
): Promise<TraceHead[]> {
  const found: TraceHead[] = [];
  for await (const head of store.traces.heads(filter)) {
    if (test(head)) found.push(head);
    if (found.length === enough) break;
  }
  return found;
}

const nouns: Record<Kind, string> = { trajectory: 'run', type: 'type', lesson: 'lesson' };

const listedBy: Record<Kind, string> = {
  trajectory: 'diagnose',
  type: 'taxonomy list',
  lesson: 'lessons list',
};

/** The one thing that a person means: by the start of its id, a type by its name, a run as `TASK/TRIAL` or by its source's id. */
export async function find(
  store: Store,
  given: string,
  kinds: readonly Kind[],
): Promise<Pick<Match, 'kind' | 'id'>> {
  const text = given.trim();
  const all = text ? (await Promise.all(kinds.map((kind) => finders[kind](store, text)))).flat() : [];
  const found = all.some(({ exact }) => exact) ? all.filter(({ exact }) => exact) : all;
  if (found.length > 1)
    throw ambiguous(
      text,
      found.map(({ kind, id, label }) => ({ id, label: `${nouns[kind]}  ${label}` })),
    );
  if (found[0]) return found[0];
  const what = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(kinds.map((kind) => nouns[kind]));
  const commands = kinds.map((kind) => `\`unrepeat ${listedBy[kind]}\``).join(', ');
  throw new UsageError(`There is no ${what} ${text || 'with an empty id'}. For the ids, see ${commands}.`);
}

export async function findTrace(store: Store, text: string): Promise<StoredTrace> {
  const { id } = await find(store, text, ['trajectory']);
  for await (const trace of store.traces.read({ ids: [id] })) return trace;
  throw new UsageError(`The run ${id} has just been pruned. Choose another.`);
}

export async function findLesson(store: Store, text: string): Promise<Lesson> {
  const { id } = await find(store, text, ['lesson']);
  return (await store.lessons.versions(id)).at(-1) as Lesson;
}
