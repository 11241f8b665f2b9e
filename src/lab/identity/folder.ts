import { isAscii, isUtf8 } from 'node:buffer';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UnrepeatError, UsageError } from '../../core/errors.js';
import { isReadOnly, replaceFile } from '../../platform/files/replace-file.js';
import { type Change, changed, type Identity, type IdentityFile, purposes } from './edit.js';

const mostBytes = 2 ** 20;
const wide = /[\u0100-\u{10ffff}]/gu;
const names = Object.keys(purposes) as IdentityFile[];

/** The path of each file that is there, whatever its letter case. */
async function pathsIn(folder: string): Promise<Map<IdentityFile, string>> {
  const there = await readdir(folder).catch(() => {
    throw new UsageError(
      `${folder} is no folder that can be read. Name the one with the agent's ${names.join(', ')}.`,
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

/** `encode` gives back the same bytes for the same text. Plain ASCII counts as UTF-8, unless it `wasNarrow`. */
async function read(
  path: string,
  wasNarrow = false,
): Promise<{ bytes: Buffer; text: string; encode(text: string): Buffer; isNarrow?: boolean }> {
  const about = await stat(path);
  if (!about.isFile() || about.size > mostBytes)
    throw new UsageError(`${path} must be a text file of at most 1 MB.`);
  const bytes = await readFile(path);
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe' || mark === 'feff') {
    const ordered = (given: Buffer): Buffer => (mark === 'feff' ? Buffer.from(given).swap16() : given);
    return {
      bytes,
      text: ordered(bytes).toString('utf16le'),
      encode: (text) => ordered(Buffer.from(text, 'utf16le')),
    };
  }
  if (bytes.includes(0)) throw new UsageError(`${path} is not text. Save it as UTF-8.`);
  if (isUtf8(bytes) && !(wasNarrow && isAscii(bytes)))
    return { bytes, text: bytes.toString(), encode: (text) => Buffer.from(text) };
  return {
    bytes,
    text: bytes.toString('latin1'),
    encode: (text) => Buffer.from(text, 'latin1'),
    isNarrow: true,
  };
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
  for (let tries = 0; path && tries < 5; tries++) {
    const { bytes, text, encode, isNarrow } = await read(path, change.isNarrow);
    const line = isNarrow
      ? change.line?.replace(wide, (one) => one.normalize('NFKC').replace(wide, '?'))
      : change.line;
    const next = changed(text, { ...change, line });
    if (!next) return undefined;
    if (await replaceFile(path, encode(next.text), bytes)) return { ...next.made, isNarrow };
  }
  if (path) throw new UnrepeatError(`${path} keeps changing. Try again when nobody is writing to it.`);
}
