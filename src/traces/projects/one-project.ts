import { UsageError } from '../../core/errors.js';
import type { Emit } from '../../core/events.js';
import type { Store } from '../../core/store.js';
import { projectOf } from '../../platform/projects/project-of.js';
import { withRunsWhere } from '../../platform/store/runs-where.js';
import { describeProject, projectAround, projectsAmong } from './same-project.js';
import { noteFiles, type WorkFolder, WorkFolders } from './work-folders.js';

interface Choice {
  /** Folders that the user has chosen, and says are one project. */
  named?: readonly string[];
  emit?: Emit;
  /** Set where workers do the work, each of which opens the whole store. */
  cluster?: unknown;
}

/** Each project is the folders that its logs name. */
export interface Projects {
  chosen: WorkFolder[];
  /** There is at least one. Those with the most logs come first. */
  others: WorkFolder[][];
  folderOfRun: ReadonlyMap<string, WorkFolder>;
}

/** A store that is no project's own may hold the logs of several. This is that store with the logs of only one. */
export async function withOneProject(store: Store, { named, emit, cluster }: Choice): Promise<Store> {
  const projects = await projectsIn(store, named);
  if (!projects) return store;
  const { chosen, others, folderOfRun } = projects;
  if (cluster)
    throw new UsageError(
      'This store holds the logs of several projects, and workers would read them all. Leave out --temporal.',
    );
  const message = `Lessons belong to one project, so this learns from ${describeProject(chosen)}, and leaves out ${others.map(describeProject).join(', ')}. For another, run it in that project, or add --agent NAME --project FOLDER.`;
  emit?.({ type: 'notice', message });
  const hidden = new Set([...folderOfRun].flatMap(([id, folder]) => (chosen.includes(folder) ? [] : id)));
  return withRunsWhere(store, ({ id }) => !hidden.has(id));
}

/**
 * Nothing unless there are several. The chosen one is the one that is named, or else the one that the store's
 * lessons came from, the one that we run in, or the largest.
 */
export async function projectsIn(store: Store, named: readonly string[] = []): Promise<Projects | undefined> {
  const project = projectOf('.');
  const folders = new WorkFolders(project);
  const folderOfRun = new Map<string, WorkFolder>();
  for await (const { id, source } of store.traces.heads()) {
    const folder = folders.of(source);
    if (!folder) continue;
    folderOfRun.set(id, folder);
    if (source.parent === undefined || folder.logs === 0) folder.logs++;
  }
  if (projectsAmong(folders.all).length <= 1) return undefined;
  for await (const { id, trajectory } of store.traces.read({ ids: [...folderOfRun.keys()] }))
    noteFiles(folderOfRun.get(id) as WorkFolder, trajectory);

  const evidence = (await store.lessons.list()).flatMap((lesson) => lesson.evidence);
  const choices = [
    named.map((path) => folders.at(path)),
    evidence.flatMap(({ trajectory }) => folderOfRun.get(trajectory) ?? []),
    [folders.at(project.root)],
    projectsAmong(folders.all)[0] ?? [],
  ];
  const projects = choices.map((seeds) => [...projectAround(seeds, folders.all)]);
  const chosen = projects.find((members) => members.some(({ logs }) => logs > 0)) ?? [];
  const others = projectsAmong(folders.all.filter((folder) => !chosen.includes(folder)));
  return others.length > 0 ? { chosen, others, folderOfRun } : undefined;
}
