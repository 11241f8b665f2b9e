import { z } from 'zod';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import type { FailureType } from '../../core/taxonomy.js';
import { readList } from '../../platform/files/list-file.js';
import { type Edit, personsType, reworded } from './edits.js';
import { nameKey } from './likeness.js';
import { Taxonomy } from './taxonomy.js';

const names = ['name', 'failure_type', 'error_type', 'failure_mode', 'type', 'label', 'title', 'category'];
const definitions = ['definition', 'description', 'meaning', 'details', 'explanation'];
const mostTypes = 5000;

const id = z.coerce.string().regex(/^[\w.-]{1,80}$/, 'use up to 80 letters, digits, dots and hyphens');
const word = z.string().trim().toLowerCase();
const yes = z.union([z.boolean(), word.pipe(z.stringbool())]);
const entry = z.object({
  name: z.string(),
  definition: z.string().optional(),
  id: id.optional(),
  blame: word.pipe(z.enum(['environment', 'user', 'reference'])).optional(),
  author: z.enum(['code', 'model', 'person', 'start']).optional().catch(undefined),
  pinned: yes.optional(),
  mergedinto: id.optional(),
  formernames: z.array(z.string()).optional(),
  split: z
    .object({ from: id, phrases: z.array(z.string().regex(/[\p{L}\p{N}]/u)), order: z.number() })
    .optional(),
});

export type TypeInFile = z.infer<typeof entry> & { place: string };

/** The types in a user's file: what `taxonomy export` wrote, a table, or a list. */
export async function readTypes(file: string): Promise<TypeInFile[]> {
  const rows = await readList(file, { key: names, within: ['types', 'taxonomy'], fromText });
  if (rows.length > mostTypes)
    throw new UnrepeatError(`${file} has over ${mostTypes} types, which is the limit.`);
  return rows.map(({ place, values }) => {
    const first = (columns: string[]): unknown => columns.map((column) => values[column]).find(Boolean);
    const { data, error } = entry.safeParse({
      ...values,
      name: first(names),
      definition: first(definitions),
    });
    if (data) return { ...data, place };
    throw new UnrepeatError(
      `${place}: "${error.issues[0]?.path.join('.')}" is wrong (${error.issues[0]?.message}).`,
    );
  });
}

/** Such as `**Name**: definition` or `Name - definition`. */
function fromText(head: string, rest: string): Record<string, string> {
  const [, name = head, definition = ''] =
    /^\*\*(.+?)\*\*(.*)$/.exec(head) ?? /^(.+?)(?::(?: |$)|\t| [-–—]+ |—)(.*)$/.exec(head) ?? [];
  return {
    name: name.replace(/[:.]\s*$/, ''),
    definition: `${definition.replace(/^[\s:–—-]+/, '')} ${rest}`.trim(),
  };
}

/** An entry rewords the type with its id or its name, or else adds one. Types that it leaves out stay. */
export const importing =
  (entries: readonly TypeInFile[]): Edit =>
  (stored) => {
    const types = new Map(stored.map((type) => [type.id, type]));
    // Later pairs win: a current type's name over that of a merged one, and both over a former name.
    const named = new Map([
      ...stored.flatMap(({ id, formerNames = [] }) =>
        formerNames.map((name) => [nameKey(name), id] as const),
      ),
      ...[...stored, ...new Taxonomy(stored).current].map(({ id, name }) => [nameKey(name), id] as const),
    ]);
    const places = new Map<string, string>();
    for (const given of entries) {
      const known =
        types.get(given.id ?? '') ??
        (given.mergedinto ? undefined : types.get(named.get(nameKey(given.name)) ?? ''));
      const type = imported(given, known, [...types.values()]);
      types.set(type.id, type);
      if (!type.mergedInto) named.set(nameKey(type.name), type.id);
      places.set(type.id, given.place);
    }
    const taxonomy = new Taxonomy([...types.values()]);
    for (const [id, place] of places) {
      const from = types.get(id)?.split?.from ?? id;
      if (taxonomy.type(id)?.mergedInto || !types.has(from))
        throw new UnrepeatError(
          `${place}: it is merged into or split from a type that does not exist. Add that type to the file.`,
        );
    }
    return { action: 'import', types: [...places.keys()].flatMap((id) => types.get(id) ?? []) };
  };

function imported(
  given: TypeInFile,
  known: FailureType | undefined,
  types: readonly FailureType[],
): FailureType {
  const { id, name, definition, blame = known?.blame, place } = given;
  try {
    const type = known
      ? reworded(known, { name: id === known.id ? name : undefined, definition })
      : personsType(types, { name, definition: definition ?? '' });
    // Only an entry that knows the type's id can undo a rename or a merge, as an older export does.
    const mergedInto = given.mergedinto ?? (id === known?.id ? undefined : known?.mergedInto);
    const isChanged = blame !== type.blame || mergedInto !== type.mergedInto;
    return {
      ...type,
      id: known?.id ?? id ?? type.id,
      author: known ? known.author : (given.author ?? 'person'),
      blame,
      mergedInto,
      edited: type.edited || isChanged || undefined,
      pinned: (given.pinned ?? type.pinned) || undefined,
      formerNames: type.formerNames ?? given.formernames,
      split: given.split ?? type.split,
    };
  } catch (cause) {
    throw new UnrepeatError(`${place}: ${messageOf(cause)}`, { cause });
  }
}
