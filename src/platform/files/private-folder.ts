import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** Traces hold customers' words, so a new folder is its owner's alone, and ours stays out of git. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const ignore = join(folder, '.gitignore');
  if (basename(folder) === '.unrepeat' && !existsSync(ignore)) writeFileSync(ignore, '*\n');
}
