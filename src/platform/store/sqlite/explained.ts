import { messageOf, UnrepeatError } from '../../../core/errors.js';
import type { Link } from './link.js';

const explanations: [RegExp, string][] = [
  [
    /not a database|image is malformed|malformed database/i,
    'is not an unrepeat store, or is damaged. Restore a copy, or name another file',
  ],
  [
    /disk is full|ENOSPC/i,
    'cannot grow, because the disk is full. Free some space and run the command again',
  ],
  [
    /is locked|is busy|EBUSY/i,
    'is locked by another process. Wait for it to finish, then run the command again',
  ],
  [/readonly|read-only|EACCES|EROFS/i, 'cannot be written. Check its permissions, or name another file'],
  [
    /disk I\/O error|unable to open/i,
    'cannot be read or written. Check that you own its folder, and that it is on a local disk with free space',
  ],
  [/EISDIR|ENOTDIR|EEXIST/, 'must be a file in a folder, such as .unrepeat/store.db'],
];

export function storeError(file: string, cause: unknown): UnrepeatError {
  const message = messageOf(cause);
  const explanation = explanations.find(([sign]) => sign.test(message))?.[1];
  return new UnrepeatError(`The store ${file} ${explanation ?? `failed: ${message}`}.`, { cause });
}

/** Turns the driver's errors into ours, so that they name a fix and are never taken for the agent's. */
export function explained(link: Link, file: string): Link {
  return {
    async query(sql, parameters) {
      try {
        return await link.query(sql, parameters);
      } catch (cause) {
        throw storeError(file, cause);
      }
    },
    close: () => link.close(),
  };
}
