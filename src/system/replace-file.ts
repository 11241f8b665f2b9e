import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/**
 * A reader never sees half a file, and a link stays a link. Given the bytes that it `held`,
 * it writes nothing and gives false if someone has changed them since.
 */
export async function replaceFile(file: string, bytes: string | Uint8Array, held?: Buffer): Promise<boolean> {
  const there = await stat(file).catch(() => undefined);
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
