import { UsageError } from '../../core/errors.js';
import { unique, uniqueBy } from '../../core/lists.js';
import type { FailureType, Revision } from '../../core/taxonomy.js';
import { findType } from './find.js';
import { nameKey, nearDuplicate } from './likeness.js';
import { newType, type Proposal } from './propose.js';

/** A person's change, for `store.taxonomy.revise`. Types are named as `findType` takes them. */
export type Edit = (types: readonly FailureType[]) => Revision;

const longest = { name: 300, definition: 4000 };

/** One line. A person's words are refused rather than cut. */
function checkedText(field: keyof typeof longest, text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (field === 'name' && !nameKey(line))
    throw new UsageError('A failure type needs a name with a word in it.');
  if (line.length <= longest[field]) return line;
  throw new UsageError(
    `The ${field} "${line.slice(0, 40)}…" is over ${longest[field]} characters. Shorten it.`,
  );
}

function expectFree(types: readonly FailureType[], name: string, own?: string): void {
  const taken = types.find(
    (type) => type.id !== own && !type.mergedInto && nameKey(type.name) === nameKey(name),
  );
  if (taken)
    throw new UsageError(
      `${taken.id} is already named "${taken.name}". Choose another name, or merge the two.`,
    );
}

/** Under an id that no type has had, since a name can be given up and used again. */
export function personsType(
  types: readonly FailureType[],
  { name, definition, blame }: Proposal,
): FailureType {
  const wording = {
    name: checkedText('name', name),
    definition: checkedText('definition', definition),
    blame,
  };
  const type = { ...newType(wording, 'person'), ...wording, edited: true };
  const ids = new Set(types.map(({ id }) => id));
  let id = type.id;
  for (let copy = 2; ids.has(id); copy++) id = `${type.id}-${copy}`;
  return { ...type, id };
}

export function reworded(type: FailureType, wording: Partial<Proposal>): FailureType {
  const [name = '', definition = ''] = (['name', 'definition'] as const).map((field) => {
    const { [field]: text = type[field] } = wording;
    return text === type[field] ? text : checkedText(field, text);
  });
  if (name === type.name && definition === type.definition) return type;
  const former = unique([...(type.formerNames ?? []), type.name]).filter((one) => one !== name);
  return { ...type, name, definition, formerNames: former.length > 0 ? former : undefined, edited: true };
}

export const add =
  (proposal: Proposal): Edit =>
  (types) => {
    expectFree(types, proposal.name);
    return { action: 'add', types: [personsType(types, proposal)] };
  };

export const rename =
  (which: string, wording: Partial<Proposal>): Edit =>
  (types) => {
    const type = findType(types, which);
    if (wording.name !== undefined) expectFree(types, wording.name, type.id);
    return { action: 'rename', types: [reworded(type, wording)] };
  };

export const pin =
  (which: readonly string[], pinned: boolean): Edit =>
  (types) => ({
    action: pinned ? 'pin' : 'unpin',
    types: which.map((one) => ({ ...findType(types, one), pinned: pinned || undefined })),
  });

/** The first type stays, and the others become it. */
export const merge =
  (which: readonly string[], wording: Partial<Proposal> = {}): Edit =>
  (types) => {
    const all = uniqueBy(
      which.map((one) => findType(types, one)),
      ({ id }) => id,
    );
    const [kept, ...others] = all;
    if (!kept || others.length === 0) throw new UsageError('Name at least two different types to merge.');
    const rest = types.filter((type) => !all.includes(type));
    if (wording.name !== undefined) expectFree(rest, wording.name);
    const pinned = all.some((type) => type.pinned) || undefined;
    const gone = others.map((type) => ({ ...type, mergedInto: kept.id }));
    return { action: 'merge', types: [{ ...reworded(kept, wording), pinned }, ...gone] };
  };

export const split =
  (which: string, part: Partial<Proposal> & { name: string; phrases: readonly string[] }): Edit =>
  (types) => {
    const whole = findType(types, which);
    const { name, phrases } = part;
    if (phrases.length === 0 || !phrases.every(nameKey))
      throw new UsageError('A split needs a phrase with a word in it, such as --matching "gift card".');
    expectFree(types, name);
    const { definition = `As "${whole.name}", where the run has "${phrases.join('" or "')}".` } = part;
    const order = Math.max(0, ...types.map((type) => type.split?.order ?? 0)) + 1;
    const type = personsType(types, { name, definition, blame: whole.blame });
    return { action: 'split', types: [{ ...type, split: { from: whole.id, phrases, order } }] };
  };

/** Merges the built-in and the model's types into near-duplicates that a later import or rename has brought. */
export const refresh: Edit = (types) => {
  const current = types.filter(({ mergedInto }) => !mergedInto);
  const loose = (['start', 'model'] as const).flatMap((author) =>
    current.filter((type) => type.author === author && !type.edited && !type.pinned),
  );
  const kept = current.filter((type) => !loose.includes(type));
  const gone: FailureType[] = [];
  for (const type of loose) {
    const twin = nearDuplicate(type, kept);
    if (twin) gone.push({ ...type, mergedInto: twin.id });
    else kept.push(type);
  }
  return { action: 'refresh', types: gone };
};
