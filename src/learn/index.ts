import { UnrepeatError, Waiting } from '../core/errors.js';
import type { Models } from '../core/model.js';
import type { Scope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { breaker } from '../platform/jobs/breaker.js';
import { expectStore } from '../platform/store/expect-store.js';
import { runPhases } from './job.js';
import { type ByModelOptions, checkModelWork, type LearnOptions, type StudySettings } from './options.js';
import { learnPhases, type PhaseSettings } from './phases.js';
import type { LearnReport, ModelWork } from './report/fields.js';
import { reportOf } from './report/index.js';
import { learnUnits, localExecutor } from './units.js';

/** Diagnoses every run in the store, groups the failures into types, and keeps candidate lessons for them. */
export async function learn(store: Store, options: LearnOptions = {}): Promise<LearnReport> {
  checkModelWork(options);
  expectStore(store, 'learn');
  await store.outcomes.match();
  return reportOf(store, await runPhases(store, options), options.trends);
}

/** Stores where and why each failed run went wrong, and writes no lesson. A later `learn` builds on it. */
export async function diagnose(
  store: Store,
  options: ByModelOptions = {},
): Promise<ModelWork & { tasks: number; modelCalls: number }> {
  checkModelWork(options);
  await store.outcomes.match();
  // A finding is weighed against every stored run, so code reads them all even with `only`.
  const { survey, modelWork } = await runPhases(store, { ...options, diagnosisOnly: true });
  return { tasks: survey.tasks, ...modelWork };
}

/** The same phases inside another job, with that job's models. Throws if work is left, so that a resume does it. */
export async function learnWith(
  store: Store,
  settings: StudySettings & Omit<PhaseSettings, 'hasModel'> & { models: Models },
  scope: Scope,
): Promise<void> {
  const guard = breaker(scope.signal);
  const units = learnUnits(store, settings, { ...settings, breaker: guard, scope });
  const { byModel } = await learnPhases(localExecutor(units, scope, settings.concurrency), {
    ...settings,
    hasModel: true,
  });
  if (byModel.waiting > 0) throw new Waiting(`${byModel.waiting} requests are waiting for their replies.`);
  const stopped = guard.stopped ?? byModel.stopped;
  if (stopped) throw new UnrepeatError(stopped);
}
