import type { StoredTrace } from '../../core/store.js';
import { lexicon } from './lexicon.js';
import { isPersonal } from './names.js';
import type { SetUp } from './set-up.js';
import { keysOf, type Token } from './token.js';

export const severalUsers = 3;

interface Said {
  request: string;
  /** The tokens of the user's messages, of the calls' arguments, and of the tools' errors. */
  typed: readonly Token[];
  given: readonly Token[];
  errors: readonly Token[];
  isForeign: boolean;
  setUp: SetUp;
}

/**
 * What may tie a run to another run of the same user. Most runs name no user, so this errs towards
 * taking two users for one, which only keeps a word out of a lesson.
 */
export function userMarksOf({ taskKey, source }: StoredTrace, said: Said): Set<string> {
  const conversation = source.parent ?? source.id;
  const marks = new Set([`task ${taskKey}`]);
  if (conversation !== undefined)
    marks.add(`conversation ${source.collection ?? source.file} ${conversation}`);
  marks.add(source.user === undefined ? `request ${said.request}` : `user ${source.user}`);
  const identifiers = said.typed.filter(({ kind }) => kind === 'identifier');
  for (const { key } of [...identifiers, ...(source.user === undefined ? hintsIn(said) : [])]) marks.add(key);
  if (source.user === undefined) for (const key of said.setUp.prompt?.names ?? []) marks.add(key);
  return marks;
}

/** Runs that each have one, and share no part of it, are surely of different users. */
export function identityOf({ source }: StoredTrace, { typed, given }: Said): string[] {
  if (source.user !== undefined) return [`user ${source.user}`];
  return [...keysOf([...typed, ...given].filter(isPersonal))];
}

function hintsIn({ typed, given, errors, isForeign }: Said): Token[] {
  const names = (tokens: readonly Token[]): Token[] => tokens.filter(({ kind }) => kind === 'name');
  const addresses = [...given, ...errors].filter(
    ({ kind, key }) => kind === 'identifier' && /@|\d{7}/.test(key),
  );
  // An error has capitals of its own, as in "Bad Request".
  const namesInErrors = names(errors).filter(({ key }) => !lexicon().ordinary.has(key));
  // Some languages give every noun a capital, so there it takes two in a row.
  const typedHints = isForeign
    ? typed.filter(({ kind }, at) => kind === 'name' && typed[at + 1]?.kind === 'name')
    : typed.filter(({ kind }) => kind === 'name' || kind === 'unknown');
  return [...typedHints, ...names(given), ...namesInErrors, ...addresses];
}

/** Whether there are `wanted` runs among these of which no two share a mark. */
export function ofDifferentUsers<Run>(
  runs: Iterable<Run>,
  wanted: number,
  marksOf: (run: Run) => readonly string[],
): boolean {
  const taken = new Set<string>();
  let users = 0;
  for (const run of runs) {
    const marks = marksOf(run);
    if (marks.some((mark) => taken.has(mark))) continue;
    for (const mark of marks) taken.add(mark);
    users += 1;
    if (users === wanted) return true;
  }
  return false;
}
