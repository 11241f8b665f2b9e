import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Config } from './file.js';

/** A link in the file's own name is not followed, or a clone could borrow the trust of the file that it points to. */
export const configPath = (file: string): string => join(realpathSync(dirname(file)), basename(file));

export function isTrusted(config: Config): boolean {
  const record = recordPath(config.file);
  return existsSync(record) && readFileSync(record, 'utf8') === recordText(config);
}

/** It holds for the file as it is now, and where it is now. */
export function grantTrust(config: Config): void {
  const record = recordPath(config.file);
  mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
  writeFileSync(record, recordText(config), { mode: 0o600 });
}

/** Says whether there was any trust to revoke. */
export function revokeTrust(file: string): boolean {
  const record = recordPath(file);
  const wasThere = existsSync(record);
  rmSync(record, { force: true });
  return wasThere;
}

const recordText = ({ file, sha256 }: Config): string => `${sha256}  ${configPath(file)}\n`;

function recordPath(file: string): string {
  const name = createHash('sha256').update(configPath(file)).digest('hex');
  return join(userConfigFolder(), 'unrepeat', 'trusted', name);
}

/** A relative path would lie in the project, which could then bring its own trust. */
function userConfigFolder(): string {
  const { XDG_CONFIG_HOME: named = '' } = process.env;
  return isAbsolute(named) ? named : join(homedir(), '.config');
}
