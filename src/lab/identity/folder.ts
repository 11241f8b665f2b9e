import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UnrepeatError, UsageError } from '../../core/errors.js';
import { type EditableText, editableText } from '../../platform/files/encoding.js';
import { isReadOnly, replaceFile } from '../../platform/files/replace-file.js';
import { type Change, changed, type Identity, type IdentityFile, purposes } from './edit.js';

const mostBytes = 2 ** 20;
const names = Object.keys(purposes) as IdentityFile[];

/** The path of each file that is there, whatever its letter case. */
async function pathsIn(folder: string): Promise<Map<IdentityFile, string>> {
  const there = await readdir(folder).catch(() => {
    throw new UsageError(
      `${folder} is not a folder that can be read. Name the folder that holds the agent's ${names.join(', ')}.`,
    );
  });
  const found = names.flatMap((name) => {
    const own = there.includes(name) ? name : there.find((one) => one.toLowerCase() === name.toLowerCase());
    return own ? [[name, join(folder, own)] as const] : [];
  });
  if (found.length > 0) return new Map(found);
  throw new UsageError(
    `${folder} holds none of ${names.join(', ')}. Make one, even an empty one, or name another folder.`,
  );
}

/** Plain ASCII counts as UTF-8, unless it `wasNarrow`. */
async function read(path: string, wasNarrow = false): Promise<EditableText & { bytes: Buffer }> {
  const about = await stat(path);
  if (!about.isFile() || about.size > mostBytes)
    throw new UsageError(`${path} must be a text file of at most 1 MB.`);
  const bytes = await readFile(path);
  try {
    return { bytes, ...editableText(bytes, wasNarrow ? 'windows-1252' : 'utf-8') };
  } catch (cause) {
    throw new UsageError(`Cannot read ${path}. ${messageOf(cause)}`, { cause });
  }
}

function bytesFor(path: string, file: EditableText, text: string): Buffer {
  try {
    return file.encode(text);
  } catch (cause) {
    throw new UsageError(`${path} was not changed. ${messageOf(cause)}`, { cause });
  }
}

export async function readIdentity(folder: string): Promise<Identity> {
  const identity: Identity = {};
  for (const [name, path] of await pathsIn(folder)) identity[name] = (await read(path)).text;
  return identity;
}

export async function isLocked(folder: string, file: IdentityFile): Promise<boolean> {
  const path = (await pathsIn(folder)).get(file);
  return path !== undefined && isReadOnly(path);
}

/** Makes the change to the file as it is now, and gives it as it was made. Nothing where it no longer applies. */
export async function changeFile(
  folder: string,
  file: IdentityFile,
  change: Change,
): Promise<Change | undefined> {
  const path = (await pathsIn(folder)).get(file);
  if (!path) return undefined;
  for (let tries = 0; tries < 5; tries++) {
    const held = await read(path, change.isNarrow);
    const next = changed(held.text, change);
    if (!next) return undefined;
    const isReplaced = await replaceFile(path, bytesFor(path, held, next.text), held.bytes);
    if (isReplaced) return { ...next.made, isNarrow: held.encoding === 'windows-1252' || undefined };
  }
  throw new UnrepeatError(`${path} keeps changing. Try again when nobody is writing to it.`);
}
