import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { best, unique } from '../../core/lists.js';
import { withoutHomeFolders } from '../../platform/redaction/home-folders.js';
import type { WorkFolder } from './work-folders.js';

/** The seeds, and every folder that shows itself to be of their project. */
export function projectAround(seeds: readonly WorkFolder[], all: readonly WorkFolder[]): Set<WorkFolder> {
  const members = new Set(seeds);
  for (const member of members) {
    for (const other of all) {
      // No likeness, through however many folders, joins two repositories that are on this machine.
      const roots = other.root ? [...members].flatMap(({ root }) => root ?? []) : [];
      const belongs = other.root && roots.length > 0 ? roots.includes(other.root) : areAlike(member, other);
      if (belongs) members.add(other);
    }
  }
  return members;
}

/** Those with the most logs first. */
export function projectsAmong(folders: readonly WorkFolder[]): WorkFolder[][] {
  const projects: WorkFolder[][] = [];
  let left = folders.filter(({ logs }) => logs > 0);
  for (let seed = mainFolder(left); seed; seed = mainFolder(left)) {
    const members = projectAround([seed], left);
    projects.push([...members]);
    left = left.filter((folder) => !members.has(folder));
  }
  return projects.sort((a, b) => logsIn(b) - logsIn(a));
}

const mainFolder = (folders: readonly WorkFolder[]): WorkFolder | undefined =>
  best(folders, ({ logs }) => logs);

const logsIn = (folders: readonly WorkFolder[]): number => folders.reduce((sum, { logs }) => sum + logs, 0);

/** A project goes by the folder that has the most of its logs. */
export function summaryOfProject(folders: readonly WorkFolder[]): { folder: string; logs: number } {
  const { root, path } = mainFolder(folders) as WorkFolder;
  return { folder: root ?? path, logs: logsIn(folders) };
}

/** Such as `3 logs of /work/blog`. */
export function describeProject(folders: readonly WorkFolder[]): string {
  const { folder, logs } = summaryOfProject(folders);
  return `${logs} ${logs === 1 ? 'log' : 'logs'} of ${folder}`;
}

function areAlike(a: WorkFolder, b: WorkFolder): boolean {
  if (holds(a, b) || holds(b, a)) return true;
  if (a.exists && b.exists) return false;
  return haveOneName(a, b) || hasFilesOf(a, b) || hasFilesOf(b, a);
}

/** People keep many projects in such a folder, and now and then start an agent in it. */
const holderOfProjects =
  /^(?:~|[a-z]:|code|desktop|dev|documents|downloads|git|github|projects?|repos|src|tmp|work|workspaces?)?$/i;

function holds(outer: WorkFolder, inner: WorkFolder): boolean {
  if (outer.root || inner.root || !inner.path.startsWith(`${outer.path}/`)) return false;
  return !holderOfProjects.test(posix.basename(withoutHomeFolders(outer.path)));
}

/** `shop/.worktrees/fix` is `shop`. But `~/.codex/worktrees/1a2b/shop` keeps its own name. */
function nameOf({ root, path }: WorkFolder): string {
  const top = withoutHomeFolders(root?.replaceAll('\\', '/') ?? path).replace(
    /(?<!^~)\/\.[^/]*(?:\/.*)?$/,
    '',
  );
  return posix.basename(top).toLowerCase();
}

/** Clones keep a repository's name. But one person's `shop/api` and `blog/api` are two things. */
function haveOneName(a: WorkFolder, b: WorkFolder): boolean {
  if (nameOf(a) !== nameOf(b) || holderOfProjects.test(nameOf(a))) return false;
  const [home, otherHome] = [a, b].map(({ path }) => path.split('/', 3).join('/'));
  return home !== otherHome || [a, b].some(({ path }) => path.includes('/.'));
}

const fewestKnownFiles = 3;

/** Unrelated projects share shallower folders, such as `src/app`. */
const tellingDepth = 3;

/** Most of the files that were worked on in one folder are in the other too, or lie beside one that is, deep in its tree. */
function hasFilesOf({ root, files }: WorkFolder, other: WorkFolder): boolean {
  const worked = [...other.files];
  const shared = new Set(worked.filter((file) => files.has(file) || (root && existsSync(join(root, file)))));
  const deep = unique([...shared].map(posix.dirname)).filter(
    (path) => path.split('/').length >= tellingDepth,
  );
  const known = worked.filter((file) => shared.has(file) || deep.some((path) => file.startsWith(`${path}/`)));
  return known.length >= fewestKnownFiles && known.length > worked.length / 2;
}
