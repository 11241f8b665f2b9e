import { posix } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Store } from '../core/store.js';
import { importTraces } from '../traces/import.js';
import { projectsIn } from '../traces/projects/one-project.js';
import { summaryOfProject } from '../traces/projects/same-project.js';

/** One of the projects whose coding logs an agent has. */
export interface ListedProject {
  folder: string;
  logs: number;
  /** Learning reads this one, so the agent's types and lessons are its. */
  isLearned: boolean;
  /** The agent that `openProject` gives it. */
  agent: string;
}

const longestAgentName = 200;

/** Such as `blog (/work)`. It has the whole path, so that no two projects, and no agent of the user's, share it. */
function agentFor(folder: string): string {
  const { dir, base } = posix.parse(folder.replaceAll('\\', '/').replace(/\p{C}/gu, ''));
  return [...`${base} (${dir || 'project'})`].slice(0, longestAgentName).join('');
}

/** Empty unless there are several. */
export async function projectList(store: Store): Promise<ListedProject[]> {
  const projects = await projectsIn(store);
  if (!projects) return [];
  const all = [projects.chosen, ...projects.others].filter((folders) => folders.length > 0);
  return all.map((folders) => {
    const project = summaryOfProject(folders);
    return { ...project, isLearned: folders === projects.chosen, agent: agentFor(project.folder) };
  });
}

/**
 * Types and lessons are an agent's, and cannot be told apart by project. So a project that learning leaves out gets
 * an agent of its own, with a copy of its logs and their verdicts. Doing it again brings the copy up to date.
 */
export async function openProject(store: Store, { folder }: { folder: string }): Promise<{ agent: string }> {
  const { others = [], folderOfRun = [] } = (await projectsIn(store)) ?? {};
  const members = others.find((folders) => summaryOfProject(folders).folder === folder);
  if (!members) throw new UsageError(`Learning leaves out no project at ${folder}. Reload the page.`);
  const ids = [...folderOfRun].flatMap(([id, own]) => (members.includes(own) ? id : []));
  async function* logs() {
    for await (const { id: _id, taskKey: _taskKey, ...trace } of store.traces.read({ ids })) yield trace;
  }
  const agent = agentFor(folder);
  await importTraces(store.forAgent(agent), logs());
  return { agent };
}
