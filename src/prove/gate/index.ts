import { fingerprint } from '../../core/json.js';
import { approved } from '../../core/lesson.js';
import { uniqueBy } from '../../core/lists.js';
import { type Scope, toScope } from '../../core/scope.js';
import type { Store } from '../../core/store.js';
import { advisedOf, withChecks } from '../../lessons/recall/checks.js';
import { adviceFrom, recallLessons } from '../../lessons/recall/index.js';
import type { Spending } from '../../platform/jobs/in-job.js';
import { carryOut, type Operation } from '../../platform/jobs/operation.js';
import { openStore } from '../../platform/store/open-store.js';
import type { CaseRunner, Treatment } from '../case-runner.js';
import { inProof } from '../in-proof.js';
import type { Relapse } from '../relapses.js';
import { isJudgeable } from '../replay/judge-step.js';
import { momentOfFault } from '../replay/moments.js';
import { type Recordings, recordingsIn } from '../replay/recordings.js';
import { momentName } from '../replay/replay-offers.js';
import { namedLessons, type ProveSettings } from '../settings.js';
import { marksOfTrace } from '../sources.js';
import {
  check,
  type GatedType,
  type GateUnits,
  prepareGate,
  type Regression,
  type RegressionSet,
  type Tried,
} from './check.js';
import { loadRegressions } from './regression-set.js';

export interface GateSettings extends ProveSettings {
  /** Files from `export --type`. */
  regressions: readonly string[];
  /** The share of a type's failures that may come back. The default is 0.2. */
  allow?: number;
}

export interface GateReport extends Spending {
  way: CaseRunner['way'];
  allow: number;
  /** How many the agent could recall. */
  lessons: number;
  types: GatedType[];
  back: Relapse[];
  errors: number;
  firstError?: string;
  stopped?: string;
}

export const gating: Operation<GateSettings, GateUnits, Tried> = {
  name: 'prove/gate',
  async prepare(jobContext, settings) {
    const set = await openSet(jobContext.store, settings, jobContext.scope);
    return { ...(await orClosing(set, () => prepareGate(set, jobContext, settings))), close: set.close };
  },
  async phases(executor) {
    const [cases = []] = await executor.map('list', [null]);
    return { cases, results: await executor.map('attempt', cases) };
  },
};

/** Tries each failure of a regression set again, with the lessons that an attached agent would get. It changes nothing. */
export async function gate(
  store: Store,
  settings: GateSettings,
  given: Partial<Scope> = {},
): Promise<GateReport> {
  const scope = toScope(given);
  const set = await openSet(store, settings, scope);
  return inProof(store, settings, scope, { gated: set.fingerprint }, async (jobContext) => {
    const prepared = await prepareGate(set, jobContext, settings);
    const tried = await carryOut(gating, prepared, jobContext, settings);
    const checked = check(set, prepared, tried, settings.allow ?? 0.2);
    return { lessons: set.lessons, ...checked, stopped: jobContext.breaker.stopped };
  }).finally(set.close);
}

async function openSet(store: Store, settings: GateSettings, scope: Scope): Promise<RegressionSet> {
  const named = await namedLessons(store, settings);
  const lessons = named.length > 0 ? named : await store.lessons.list(approved);
  const treatment: Treatment = {
    checks: withChecks(lessons),
    advise: async (input, runsChecks) =>
      named.length > 0
        ? adviceFrom(advisedOf(named, runsChecks), input)
        : (await recallLessons(store, input, { runsChecks })).advice,
  };
  const set = await openStore({ location: ':memory:', blocking: true });
  return orClosing(set, async () => {
    await loadRegressions(set, settings.regressions, scope);
    const recordings = await recordingsIn(set, settings.effects);
    const all = await regressionsIn(recordings, settings.evaluatorModel !== undefined);
    const gated = fingerprint([lessons, all.map((one) => one.case)]);
    return { all, recordings, treatment, lessons: lessons.length, fingerprint: gated, close: set.close };
  });
}

function orClosing<T>({ close }: Pick<Store, 'close'>, work: () => Promise<T>): Promise<T> {
  return work().catch((error) => close().then(() => Promise.reject(error)));
}

async function regressionsIn({ tasks, taxonomy }: Recordings, hasJudge: boolean): Promise<Regression[]> {
  const all: Regression[] = [];
  for await (const trials of tasks()) {
    for (const recording of trials) {
      for (const fault of uniqueBy(recording.faults, ({ type }) => type)) {
        const moment = momentOfFault(recording, fault, taxonomy);
        const name =
          moment && (hasJudge || isJudgeable(moment))
            ? momentName(recording, fault.step, fault.type)
            : undefined;
        all.push({ type: `${fault.type}`, case: name, moment, marks: marksOfTrace(recording.trace) });
      }
    }
  }
  return all;
}
