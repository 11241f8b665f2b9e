import { existsSync, readFileSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { messageOf, UnrepeatError } from '../../core/errors.js';
import { editableText } from '../../platform/files/encoding.js';
import { isReadOnly, replaceFile } from '../../platform/files/replace-file.js';
import { realPath } from '../../platform/projects/project-of.js';

/** One file of the checkout, before and after. Null is a file that is not there. */
export interface Change {
  file: string;
  before: string | null;
  after: string | null;
}

/** Works the change out and writes nothing. Throws, and names the file, where it could not be made. */
export async function changeOf(
  checkout: string,
  file: string,
  changed: (text: string | null) => string | null,
): Promise<Change> {
  const path = join(checkout, file);
  try {
    if (!realPath(path).startsWith(checkout + sep))
      throw new UnrepeatError('It is a symbolic link to a place outside the project.');
    const before = existsSync(path) ? editableText(readFileSync(path)).text : null;
    const after = changed(before);
    if (before !== null && after !== before && (await isReadOnly(path)))
      throw new UnrepeatError('It is read-only.');
    return { file, before, after };
  } catch (cause) {
    const reason = messageOf(cause).replace(/\.?$/, '.');
    throw new UnrepeatError(
      `${file} cannot be changed. ${reason} Fix that, or name the other agents with --host. No settings were changed.`,
      { cause },
    );
  }
}

export async function carryOut(checkout: string, { file, before, after }: Change): Promise<void> {
  const path = join(checkout, file);
  if (after === before) return;
  if (after === null) return rm(path, { force: true });
  const held = existsSync(path) ? readFileSync(path) : undefined;
  await replaceFile(path, held ? editableText(held).encode(after) : after);
}

/** The folders on the way to a file that are not there, the deepest first. */
export function missingFolders(checkout: string, file: string): string[] {
  const folder = dirname(file);
  return existsSync(join(checkout, folder)) ? [] : [folder, ...missingFolders(checkout, folder)];
}

/** A folder that holds anything stays. */
export async function removeEmpty(checkout: string, folders: readonly string[]): Promise<void> {
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    await rmdir(join(checkout, folder)).catch(() => {});
}
