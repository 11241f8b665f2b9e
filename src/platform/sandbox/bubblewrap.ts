import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';

export type CommandLine = readonly [program: string, ...arguments: string[]];
export type Link = readonly [target: string, path: string];

/** Installed programs and their libraries. Nothing of the user's is here. */
const system = ['/usr', '/bin', '/lib', '/lib64', '/etc/alternatives', '/etc/ld.so.cache'];
const scratchBytes = 128 * 2 ** 20;

/**
 * The line that runs `command` with no network, no other process in sight, an empty /tmp to write in,
 * and only the system's programs and `readable` to read. Start it with an empty environment.
 */
export function wrapped(
  command: CommandLine,
  readable: readonly string[],
  links: readonly Link[] = [],
): CommandLine {
  const seen = (path: string): boolean =>
    [...system, ...readable].some((folder) => `${path}/`.startsWith(`${folder}/`));
  return [
    onPath('bwrap') ?? 'bwrap',
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...['--proc', '/proc', '--dev', '/dev', '--size', `${scratchBytes}`, '--tmpfs', '/tmp'],
    ...[...system, ...readable].flatMap((path) => ['--ro-bind-try', path, path]),
    ...links.filter(([, path]) => !seen(path)).flatMap(([target, path]) => ['--symlink', target, path]),
    ...['/', '/dev', '/proc'].flatMap((path) => ['--remount-ro', path]),
    ...['--chdir', '/tmp', '--', ...command],
  ];
}

/** Why `command` does not run under bubblewrap here, or nothing when it does. */
export async function obstacle(
  command: CommandLine,
  readable: readonly string[],
): Promise<string | undefined> {
  if (!onPath('bwrap')) return 'bwrap is not on the PATH';
  const [program, ...rest] = wrapped(command, readable);
  return promisify(execFile)(program, rest, { env: {}, timeout: 60_000 }).then(
    () => undefined,
    (error: Error & { stderr?: string }) => error.stderr?.trim() || error.message,
  );
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}
