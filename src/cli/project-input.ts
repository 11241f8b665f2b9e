import { isAbsolute, resolve, win32 } from 'node:path';
import { Option } from 'commander';
import type { Store } from '../core/store.js';
import type { Trace } from '../core/trial.js';
import type { Placement } from '../platform/jobs/operation.js';
import { type Project, projectOf } from '../platform/projects/project-of.js';
import type { Skipped } from '../traces/format.js';
import type { Owner } from '../traces/projects/own-logs.js';
import type { Invocation } from './command.js';
import { repeated } from './options.js';

export interface ProjectFlags {
  project?: string[];
  store?: string;
  agent?: string;
}

export const projectOption = (): Option =>
  new Option(
    '--project <folder>',
    "treat a coding agent's logs from this folder as this project's; may be repeated",
  ).argParser((path, earlier?: string[]) =>
    repeated(isAbsolute(path) || win32.isAbsolute(path) ? path : resolve(path), earlier),
  );

/** Whether the command works on the lessons that the project's hooks deliver. */
export function usesStoreOf(
  project: Project,
  { store = project.store, agent = 'default' }: ProjectFlags,
): boolean {
  return resolve(store) === project.store && agent === 'default';
}

/** The project, if the command works on its own store. */
export function ownerOfStore(options: ProjectFlags): Owner | undefined {
  const project = projectOf('.');
  return project.isMarked && usesStoreOf(project, options)
    ? { project, alsoOwn: options.project }
    : undefined;
}

/** A project's own store takes in no other project's logs. */
export async function* ofThisProject(
  items: AsyncIterable<Trace | Skipped>,
  { options, store }: Pick<Invocation<ProjectFlags>, 'options' | 'store'>,
): AsyncIterable<Trace | Skipped> {
  const owner = ownerOfStore(options);
  if (!owner) return yield* items;
  const { ownLogs } = await import('../traces/projects/own-logs.js');
  yield* ownLogs(items, { ...owner, store: await store() });
}

/** Any other store may hold several projects, and `learn` reads one of them. */
export async function storeToLearnFrom({
  options,
  store: open,
  scope,
}: Omit<Invocation<ProjectFlags & Placement>, 'args'>): Promise<Store> {
  const store = await open();
  if (ownerOfStore(options)) return store;
  const { withOneProject } = await import('../traces/projects/one-project.js');
  return withOneProject(store, { named: options.project, emit: scope.emit, cluster: options.cluster });
}
