import { randomBytes } from 'node:crypto';
import {
  access,
  chmod,
  constants,
  mkdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { dirname } from 'node:path';
import { UnrepeatError } from '../../core/errors.js';

/** A rename would replace such a file all the same, and the superuser may write to any. */
export async function isReadOnly(file: string): Promise<boolean> {
  if (((await stat(file)).mode & 0o222) === 0) return true;
  return access(file, constants.W_OK).then(
    () => false,
    () => true,
  );
}

/**
 * A reader never sees half a file, and a link stays a link. Given the bytes that it `held`,
 * it writes nothing and gives false if someone has changed them since. A read-only file throws.
 */
export async function replaceFile(file: string, bytes: string | Uint8Array, held?: Buffer): Promise<boolean> {
  const there = await stat(file).catch(() => undefined);
  if (there && (await isReadOnly(file)))
    throw new UnrepeatError(`${file} is read-only, so it was not changed. Make it writable, and try again.`);
  const target = there ? await realpath(file) : file;
  const draft = `${target}.${randomBytes(4).toString('hex')}.part`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await writeFile(draft, bytes);
    if (there) await chmod(draft, there.mode);
    if (held && !held.equals(await readFile(target))) return false;
    await rename(draft, target);
    return true;
  } finally {
    await rm(draft, { force: true });
  }
}
