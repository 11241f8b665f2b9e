import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { approved, type Lesson } from '../../core/lesson.js';
import type { Store } from '../../core/store.js';
import { projectOf, setupRecord } from '../../platform/projects/project-of.js';
import { isCodingLog } from '../../traces/coding-logs.js';
import { type ProjectFlags, usesStoreOf } from '../project-input.js';

/** What the user has, as far as it decides their next step. */
export interface Situation {
  hasRuns: boolean;
  candidates: Lesson[];
  approved: number;
  /** The project's own store holds a coding agent's logs, and `init` has not been run. */
  needsHooks: boolean;
  /** Hooks are installed, or a stored run was given a lesson. */
  isAttached: boolean;
}

/** A large store must not slow a command down for the sake of a hint. */
const sampledRuns = 200;

export async function situationOf(store: Store, flags: ProjectFlags): Promise<Situation> {
  const ids: string[] = [];
  let hasCodingLogs = false;
  for await (const { id, source } of store.traces.heads()) {
    hasCodingLogs ||= isCodingLog(source);
    if (ids.push(id) === sampledRuns) break;
  }
  const lessons = await store.lessons.list();
  const approvedCount = lessons.filter(({ status }) => approved.includes(status)).length;
  const project = projectOf('.');
  const isProjectStore = project.isMarked && usesStoreOf(project, flags);
  const isHooked = isProjectStore && hasHooks();
  return {
    hasRuns: ids.length > 0,
    candidates: lessons.filter(({ status }) => status === 'candidate'),
    approved: approvedCount,
    needsHooks: isProjectStore && hasCodingLogs && !isHooked,
    isAttached: isHooked || (approvedCount > 0 && (await anyWasGivenLesson(store, ids))),
  };
}

export function hasHooks(): boolean {
  const { root, checkout } = projectOf('.');
  return [root, checkout].some((folder) => existsSync(join(folder, setupRecord)));
}

async function anyWasGivenLesson(store: Store, ids: readonly string[]): Promise<boolean> {
  for (const id of ids) if ((await store.lessons.exposures(id)).length > 0) return true;
  return false;
}
