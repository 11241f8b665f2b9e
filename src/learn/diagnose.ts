import type { Store } from '../core/store.js';
import { type ByModelOptions, byModel, checkModelWork } from './by-model.js';
import { diagnosing } from './diagnose-by-code.js';
import { learningExecutor } from './learning-executor.js';
import type { ModelWork } from './report/index.js';
import { diagnosingByModel } from './study/operation.js';

/** Stores where and why each failed run went wrong, and writes no lesson. A later `learn` builds on it. */
export async function diagnose(
  store: Store,
  options: ByModelOptions = {},
): Promise<ModelWork & { tasks: number; modelCalls: number }> {
  checkModelWork(options);
  // A finding is weighed against every stored run, so code reads them all even with `only`.
  const { survey } = await diagnosing(learningExecutor(store, options), options.effects);
  return {
    tasks: survey.tasks,
    modelCalls: 0,
    ...(await byModel(diagnosingByModel, store, survey.guide, options)),
  };
}
