import { access, constants, mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';

/** For `--out`. It makes the folder, and refuses the file that the command reads, by whatever name or link. */
export async function checkWritable(file: string, input: { path: string; name: string }): Promise<void> {
  const [there, source] = await Promise.all(
    [file, input.path].map((path) => stat(path).catch(() => undefined)),
  );
  if (there?.isDirectory()) throw new UsageError(`--out ${file} is a folder. Name a file.`);
  if (there && there.ino === source?.ino && there.dev === source.dev)
    throw new UsageError(`--out ${file} would replace ${input.name}. Name another file.`);
  try {
    await mkdir(dirname(file), { recursive: true });
    await access(there ? file : dirname(file), constants.W_OK);
  } catch (error) {
    throw new UsageError(`--out ${file} cannot be written: ${messageOf(error)}. Name another file.`);
  }
}
