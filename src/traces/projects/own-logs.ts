import { appendFile, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store } from '../../core/store.js';
import type { Trace } from '../../core/trial.js';
import type { Project } from '../../platform/projects/project-of.js';
import type { Skipped } from '../format.js';
import { describeProject, projectAround, projectsAmong } from './same-project.js';
import { noteFiles, type WorkFolder, WorkFolders } from './work-folders.js';

export interface Owner {
  project: Project;
  /** Other folders that the user says are this project. */
  alsoOwn?: readonly string[];
}

interface Ownership extends Owner {
  /** The project's store. The folders of the logs that it already holds count as the project's. */
  store: Pick<Store, 'traces'>;
}

/** Passes on what belongs in a project's store, and a `Skipped` that counts the logs of each other project. */
export async function* ownLogs(
  items: AsyncIterable<Trace | Skipped>,
  ownership: Ownership,
): AsyncIterable<Trace | Skipped> {
  const { project } = ownership;
  const folders = new WorkFolders(project);
  // Whether a folder of another machine is this project shows only at the end, and its logs may not fit in memory.
  let spool: string | undefined;
  try {
    for await (const item of items) {
      const folder = 'reason' in item ? undefined : folders.of(item.source);
      if (folder && !('reason' in item)) count(folder, item);
      if (!folder || folder.root === project.root) yield item;
      else {
        spool ??= await mkdtemp(join(tmpdir(), 'unrepeat-'));
        await appendFile(join(spool, 'logs'), `${JSON.stringify(item)}\n`);
      }
    }
    if (spool) yield* sorted(join(spool, 'logs'), folders, await ownAmong(folders, ownership));
  } finally {
    if (spool) await rm(spool, { recursive: true });
  }
}

function count(folder: WorkFolder, { source, trajectory }: Trace): void {
  if (source.parent === undefined || folder.logs === 0) folder.logs++;
  noteFiles(folder, trajectory);
}

async function ownAmong(
  folders: WorkFolders,
  { store, project, alsoOwn = [] }: Ownership,
): Promise<Set<WorkFolder>> {
  const [only, ...others] = projectsAmong(folders.all);
  const seeds = new Set([project.root, ...alsoOwn].map((path) => folders.at(path)));
  for await (const { source } of store.traces.heads()) {
    const folder = folders.of(source);
    if (folder) seeds.add(folder);
  }
  // A teammate's logs, named here by themselves, need no other sign. Once they are stored, a second set does.
  const isElsewhere = ({ root, exists }: WorkFolder): boolean => !root && !exists;
  const isVouchedFor = only?.every(isElsewhere) && others.length === 0 && ![...seeds].some(isElsewhere);
  return projectAround([...seeds, ...((isVouchedFor && only) || [])], folders.all);
}

async function* sorted(
  spool: string,
  folders: WorkFolders,
  own: Set<WorkFolder>,
): AsyncIterable<Trace | Skipped> {
  const firstFiles = new Map<WorkFolder, string | undefined>();
  for await (const line of (await open(spool)).readLines()) {
    const trace: Trace = JSON.parse(line);
    const folder = folders.of(trace.source) as WorkFolder;
    if (own.has(folder)) yield trace;
    else if (!firstFiles.has(folder)) firstFiles.set(folder, trace.source.file);
  }
  for (const other of projectsAmong([...firstFiles.keys()])) {
    yield {
      file: firstFiles.get(other[0] as WorkFolder) ?? 'The input',
      line: 0,
      reason: `Left out ${describeProject(other)}, which is another project. Run unrepeat there. If it is this project, import them with --project and that folder.`,
    };
  }
}
