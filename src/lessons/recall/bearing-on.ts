import type { Lesson } from '../../core/lesson.js';
import { inUse } from '../../core/lesson.js';
import { uniqueBy } from '../../core/lists.js';
import type { Store } from '../../core/store.js';
import type { FailureType } from '../../core/taxonomy.js';
import type { Trial } from '../../core/trial.js';
import { findingsIn } from '../../learn/examine/findings-in.js';
import { readTaxonomy } from '../../learn/taxonomy/index.js';
import { fitted, type Recallable, recallLessons } from './index.js';

/** What earlier tasks have taught. */
export type Knowledge = Recallable & Pick<Store, 'taxonomy'>;

export interface Bearing {
  lesson: Lesson;
  type?: FailureType;
}

const mostTokens = 600;

/** The lessons for the types that the detectors see in a failed trial, then those that its task recalls. */
export async function bearingOn({ trajectory, verdict }: Trial, knowledge: Knowledge): Promise<Bearing[]> {
  const [taxonomy, all, recalled] = await Promise.all([
    readTaxonomy(knowledge),
    knowledge.lessons.list(inUse),
    recallLessons(knowledge, trajectory.task.input, { statuses: inUse, maxTokens: mostTokens }),
  ]);
  const seen = new Set(
    findingsIn({ trajectory, verdict }).flatMap(({ type }) => taxonomy.type(type.id) ?? []),
  );
  const detected = all.filter(({ type }) => seen.has(taxonomy.type(type) as FailureType));
  const offered = uniqueBy([...detected, ...recalled.lessons], ({ id }) => id);
  return fitted(mostTokens, offered).lessons.map((lesson) => ({ lesson, type: taxonomy.type(lesson.type) }));
}
