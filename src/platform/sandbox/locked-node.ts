import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { UnrepeatError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import { type CommandLine, type Link, obstacle, wrapped } from './bubblewrap.js';
import { limits } from './sandbox.js';

export interface Guest {
  /** A script in `guest/`. */
  script: string;
  /** The packages that it imports, each with those that the package imports. */
  packages: Readonly<Record<string, readonly string[]>>;
  /**
   * For packages that are not among our dependencies: gives the package.json from which they resolve.
   * The script cannot import them by name, so it gets the first one's folder as its argument.
   */
  install?(scope: Scope): Promise<string>;
}

/**
 * Starts a Node process that has no environment, may read only its own code, and may not write, start a
 * process or turn text into code. Where bubblewrap works, the process runs inside that as well.
 */
export async function startLocked({ script, packages, install }: Guest, scope: Scope): Promise<ChildProcess> {
  const manifest = createRequire(import.meta.url).resolve('#package/package.json');
  const own = join(dirname(manifest), 'dist', 'platform', 'sandbox');
  const project = install ? await install(scope) : manifest;
  const links = Object.entries(packages).flatMap(([name, needs]) => {
    const link = placeOf(name, project);
    return [link, ...needs.map((need) => placeOf(need, join(link[0], 'package.json')))];
  });
  const folders = [...new Set([own, ...links.flat(), ...links.flatMap(([, path]) => linksAbove(path))])];
  // Node 20 forgets a permission when it is given another one inside it.
  const readable = folders.filter((folder) => !folders.some((outer) => folder.startsWith(outer + sep)));
  const node: CommandLine = [
    process.execPath,
    process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
    ...[manifest, ...readable.map((folder) => `${folder}${sep}*`)].map((path) => `--allow-fs-read=${path}`),
    ...['--disallow-code-generation-from-strings', '--no-warnings', '--max-old-space-size=256'],
    `--wasm-max-mem-pages=${limits.memoryBytes / 2 ** 16}`,
    join(own, 'guest', script),
    ...(install ? links.slice(0, 1).map(([target]) => target) : []),
  ];
  const whyUnwrapped = await obstacle([process.execPath, '--version'], [process.execPath]);
  const [program, ...rest] = whyUnwrapped
    ? node
    : wrapped(node, [process.execPath, manifest, own, ...links.map(([target]) => target)], links);
  return spawn(program, rest, {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    serialization: 'advanced',
  });
}

/** Where a package really is, and where Node looks for it, which may be a link. */
function placeOf(name: string, from: string): Link {
  const candidates = (createRequire(from).resolve.paths(name) ?? []).map((folder) => join(folder, name));
  const found = candidates.find((folder) => existsSync(folder));
  if (!found) throw new UnrepeatError(`The sandbox needs the package ${name}. Install unrepeat again.`);
  return [realpathSync(found), found];
}

/** Node cannot follow a link, such as a shared `node_modules`, that it may not read. */
function linksAbove(path: string): string[] {
  const parent = dirname(path);
  if (parent === path) return [];
  return [...(lstatSync(parent).isSymbolicLink() ? [parent] : []), ...linksAbove(parent)];
}
