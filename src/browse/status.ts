import { createRequire } from 'node:module';
import type { LessonStatus } from '../core/lesson.js';
import type { Store } from '../core/store.js';
import { currentTypes } from '../learn/taxonomy/taxonomy.js';
import { type Outcomes, outcomesOf } from './periods.js';

/** What every page needs. */
export interface Status {
  agent: string;
  /** What makes a command use this store and agent. A report has none. */
  storeFlags?: string;
  /** Of unrepeat. */
  version: string;
  runs: Outcomes;
  /** Runs that are new or changed, and that lists and counts do not reflect yet. */
  backlog: number;
  lessons: Partial<Record<LessonStatus, number>>;
  /** Its coding logs name several folders, which may be of several projects. */
  hasFolders: boolean;
  /** The current ones, by name. */
  types: { id: string; name: string }[];
}

export async function status(store: Store, agent = 'default'): Promise<Status> {
  const [[all], backlog, lessons, types, folders] = await Promise.all([
    store.catalogue.tallies('all'),
    store.catalogue.backlog(),
    store.catalogue.lessonCounts(),
    currentTypes(store),
    store.catalogue.names('project', 2),
  ]);
  return {
    agent,
    version: createRequire(import.meta.url)('#package/package.json').version,
    runs: outcomesOf(all?.tally),
    backlog,
    hasFolders: folders.length > 1,
    lessons: Object.fromEntries(lessons.map(({ status, count }) => [status, count])),
    types: types.map(({ id, name }) => ({ id, name })).sort((a, b) => a.name.localeCompare(b.name)),
  };
}
