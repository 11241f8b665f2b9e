import { UnrepeatError } from '../core/errors.js';
import { lessonText } from '../core/lesson.js';
import type { Models } from '../core/model.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import type { Placement } from '../platform/jobs/operation.js';
import { expectStore } from '../platform/store/expect-store.js';
import { type ByModelOptions, byModel, checkModelWork } from './by-model.js';
import { detectors } from './examine/detectors/index.js';
import { byDetectors } from './learn-by-detectors.js';
import { withCensus } from './report/census.js';
import type { LearnReport } from './report/index.js';
import { asAllowed } from './store-views.js';
import { study } from './study/index.js';
import { studying } from './study/operation.js';
import type { StudySettings } from './study/workshop.js';
import type { Slicing } from './taxonomy/slices.js';

export interface LearnOptions extends Omit<ByModelOptions, 'only'>, Placement {
  /** Asks which types are new, rising or gone. */
  trends?: Slicing;
}

/**
 * Diagnoses every trace in the store, groups the failures into types, and keeps candidate lessons for them.
 * The detectors go first. A model, if one is named, adds to their work and replaces none of it.
 */
export async function learn(store: Store, options: LearnOptions = {}): Promise<LearnReport> {
  checkModelWork(options);
  expectStore(store, 'learn');
  await store.outcomes.match();
  const byCode = await byDetectors(store, options);
  const { kept = [], ...work } = (await byModel(studying, store, byCode.tools, options)) ?? {};
  const lessons = kept.map(({ lesson, change }) => ({ ...lesson, text: lessonText(lesson), change }));
  return withCensus(store, { ...byCode, ...work, lessons: [...byCode.lessons, ...lessons] }, options.trends);
}

/** The same inside another job, with that job's models. Throws if work is left, so that a resume does it. */
export async function learnWith(
  store: Store,
  settings: StudySettings & { models: Models },
  scope: Scope,
): Promise<void> {
  const { tools: guide } = await byDetectors(store, { ...settings, signal: scope.signal });
  const { stopped } = await study(studying, {
    ...settings,
    store: asAllowed(store, settings),
    guide,
    detectors,
    scope,
  });
  if (stopped) throw new UnrepeatError(stopped);
}
