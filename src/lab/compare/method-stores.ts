import type { Job } from '../../core/job.js';
import { once } from '../../core/once.js';
import type { Store } from '../../core/store.js';
import { journalKey } from '../../platform/models/journalled.js';
import { openStore } from '../../platform/store/open-store.js';
import type { Side } from './plan.js';

/** Each method keeps each side under an agent of its own, so nothing reaches another method, the user's agent or a later job. */
export function agentOf({ id }: Pick<Job, 'id'>, method: string, side: Side): string {
  return `compare/${id.slice(0, 8)}/${method}/${side}`;
}

export interface FrozenLessons {
  /** The method's training store, with its lessons as they were at the first call in this job. */
  frozen(method: string): Promise<Store>;
  close(): Promise<void>;
}

/**
 * Searches a copy in memory. In the store itself someone may edit a lesson meanwhile, and a word's
 * weight depends on the lessons of every other agent.
 */
export function frozenLessons(store: Store, job: Job): FrozenLessons {
  const stores = new Map<string, Promise<Store>>();
  const copies: Store[] = [];

  async function freeze(method: string): Promise<Store> {
    const own = store.forAgent(agentOf(job, method, 'train'));
    const all = await once(job.journal, journalKey('lessons', method), () => own.lessons.list());
    const copy = await openStore({ location: ':memory:', blocking: true });
    copies.push(copy);
    for (const lesson of all) await copy.lessons.add(lesson.id, lesson);
    const byId = new Map(all.map((lesson) => [lesson.id, lesson]));
    const originals = (found: readonly { id: string }[]) => found.flatMap(({ id }) => byId.get(id) ?? []);
    return {
      ...own,
      lessons: {
        ...copy.lessons,
        list: (statuses) => copy.lessons.list(statuses).then(originals),
        search: (...query) => copy.lessons.search(...query).then(originals),
      },
    };
  }

  return {
    frozen(method) {
      const made = stores.get(method) ?? freeze(method);
      stores.set(method, made);
      return made;
    },
    async close() {
      for (const copy of copies) await copy.close();
    },
  };
}
