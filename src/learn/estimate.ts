import { toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { breaker } from '../platform/jobs/breaker.js';
import { uncalledModels } from '../platform/jobs/job-models.js';
import { requestTokens, sum } from '../platform/models/fit.js';
import { costOf, type Price, priceOf } from '../platform/models/price.js';
import { commonTextIn } from './common-text/index.js';
import { correctionsWork } from './corrections/estimate.js';
import { plansFor, type ReadingPlan } from './diagnose/reading/plan.js';
import { runsIn } from './diagnose/reading/read.js';
import { requestsFor } from './diagnose/reading/request.js';
import { type ModelContext, readerOf } from './model/context.js';
import type { ByModelOptions } from './options.js';
import { asAllowed } from './store-views.js';
import { leastContext } from './write/proposed-checks/request.js';

export interface Estimate {
  /** Runs with no verdict, and failures, that the model would read. */
  judge: number;
  read: number;
  /** With no answer sent back. */
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, or null where the price is unknown. */
  cost: number | null;
}

type Work = Pick<Estimate, 'calls' | 'inputTokens' | 'outputTokens'> & { model: string };

/** Tokens of an answer on one run, of its line in the grouping, of a fix, and of a merge's prompt and reply. */
const usual = { answer: 350, cause: 90, fix: 300, merge: 600, merged: 120, runsOfType: 6, mostTypes: 12 };
/** A request for a fix shows this many runs. */
const runsForFix = 4;
const measuredPlans = 50;

/** Calls no model. Like runs are found by their words alone, which changes the size little. */
export async function estimate(
  given: ModelContext,
  prices?: Readonly<Record<string, Price>>,
): Promise<Estimate> {
  const context = { ...given, embedder: undefined, journal: undefined };
  const plans = await plansFor(context);
  const failures = plans.filter(({ hasVerdict }) => hasVerdict);
  const unjudged = plans.filter(({ hasVerdict }) => !hasVerdict);
  const reading = [await readingWork(failures, true, context), await readingWork(unjudged, false, context)];
  const later = [laterWork(reading, runsOf(plans), context), await correctionsWork(context)];
  const all = [...reading, ...later].filter(({ calls }) => calls > 0);
  const costs = all.map((work) => costOf(work, priceOf(work.model, prices)));
  const total = (key: Exclude<keyof Work, 'model'>): number => Math.round(sum(all.map((work) => work[key])));
  return {
    judge: runsOf(unjudged),
    read: runsOf(failures),
    calls: total('calls'),
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    cost: costs.includes(null) ? null : sum(costs as number[]),
  };
}

/** The same outside any job, so that it changes nothing in the store. The detectors have not seen the new runs. */
export function estimateLearning(given: Store, options: ByModelOptions): Promise<Estimate> {
  const { model = options.reflectorModel, reference, exhaustive, read, judge, only, prices } = options;
  const store = asAllowed(given, options);
  const scope = toScope(options);
  const context = {
    ...{ store, scope, reference, exhaustive, read, judge, only },
    models: uncalledModels({ ...options, model }),
    hasEvaluator: options.evaluatorModel !== undefined,
    commonText: commonTextIn(store),
    breaker: breaker(scope.signal),
  };
  return estimate(context, prices);
}

const runsOf = (plans: readonly ReadingPlan[]): number => sum(plans.map(({ runs }) => runs.length));

async function readingWork(
  plans: readonly ReadingPlan[],
  hasVerdict: boolean,
  context: ModelContext,
): Promise<Work> {
  const model = readerOf(context, hasVerdict);
  const measured = plans.filter((_, at) => at % Math.ceil(plans.length / measuredPlans) === 0);
  const sizes: number[] = [];
  for (const plan of measured) {
    const { runs, passed } = await runsIn(plan, context);
    sizes.push(...requestsFor(model, runs, passed).map(requestTokens));
  }
  const scale = plans.length / Math.max(1, measured.length);
  const calls = sizes.length * scale;
  const answers = runsOf(plans) + calls - plans.length;
  return { model: model.name, calls, inputTokens: sum(sizes) * scale, outputTokens: answers * usual.answer };
}

/** Grouping the causes, a fix for each type, the checks, and with `exhaustive` a merge for each run. */
function laterWork(reading: readonly Work[], runs: number, context: ModelContext): Work {
  const model = context.models('reflector');
  const types = Math.min(usual.mostTypes, Math.ceil(runs / usual.runsOfType));
  const merges = context.exhaustive && !model.deferred ? runs : 0;
  const runTokens = sum(reading.map(({ inputTokens }) => inputTokens)) / Math.max(1, runs);
  const fixTokens = Math.min(runTokens * runsForFix, model.contextSize);
  const checks = model.contextSize < leastContext ? 0 : Math.sign(runs);
  return {
    model: model.name,
    calls: Math.sign(runs) + types + checks + merges,
    inputTokens: runs * usual.cause + (types + 2 * checks) * fixTokens + merges * usual.merge,
    outputTokens: (2 * types + 10 * checks) * usual.fix + merges * usual.merged,
  };
}
