import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import type { Scope } from '../../core/scope.js';
import type { Trace } from '../../core/trial.js';
import type { Project } from '../../platform/projects/project-of.js';
import type { Skipped } from '../../traces/format.js';
import { WorkFolders } from '../../traces/projects/work-folders.js';
import { readTraces } from '../../traces/read-traces.js';
import type { HostName } from '../hooks/hosts/index.js';
import { type FoundLogs, findLogs } from './find-logs.js';
import { hostSetups } from './host-edits.js';
import { hostNames, type PlannedChange, planInstall, recordOf } from './install.js';
import { launcherOf } from './launcher.js';

/** All that `init` will read and write. */
export interface Plan {
  project: Project;
  /** One for each agent that is set up, also where it has no logs yet. */
  found: FoundLogs[];
  changes: PlannedChange[];
  launcher: string;
}

export async function planFor(given: Project, named?: readonly HostName[]): Promise<Plan> {
  // A folder with no repository is about to become a project.
  const project = { ...given, isMarked: true };
  const all = await Promise.all((named ?? hostNames).map((host) => findLogs(project, host)));
  const found = named ? all : inUse(all, project);
  if (found.length === 0)
    throw new UsageError(
      `No coding agent's logs or settings were found for this project. Name your agent with --host: ${hostNames.join(', ')}.`,
    );
  const chosen = found.map(({ host }) => host);
  return { project, found, changes: await planInstall(project, chosen), launcher: launcherOf(project).file };
}

/** Those that were used in this project, or else any that the project or this machine has. */
function inUse(all: readonly FoundLogs[], project: Project): FoundLogs[] {
  const earlier = recordOf(project)?.hosts ?? [];
  const signs = ({ host, home }: FoundLogs): boolean[] =>
    [home, join(project.checkout, hostSetups[host].folder)].map((folder) => existsSync(folder));
  const used = all.filter((one) => one.logs > 0 || earlier.includes(one.host) || signs(one).every(Boolean));
  return used.length > 0 ? used : all.filter((one) => signs(one).some(Boolean));
}

export async function* plannedLogs({ project, found }: Plan, scope: Scope): AsyncIterable<Trace | Skipped> {
  const folders = new WorkFolders(project);
  const files = found.flatMap((one) => one.files);
  for await (const item of readTraces(files, scope)) {
    const folder = 'reason' in item ? undefined : folders.of(item.source);
    if (!folder || folder.root === project.root) yield item;
  }
}
