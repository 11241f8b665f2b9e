import type { Lesson } from '../core/lesson.js';
import { inUse } from '../core/lesson.js';
import { uniqueBy } from '../core/lists.js';
import { type Scope, toScope } from '../core/scope.js';
import type { Store } from '../core/store.js';
import { loadWorkload } from '../lab/run/workload.js';
import { isSameModel } from '../lessons/holdout/set-up.js';
import { carryOut, type JobContext, type Operation } from '../platform/jobs/operation.js';
import { expectStore } from '../platform/store/expect-store.js';
import { inProof } from './in-proof.js';
import { type Findings, type ProveUnits, proveOperation } from './operation.js';
import { withProofs } from './proofs.js';
import { byReplay } from './replay/by-replay.js';
import { diagnoseNewRuns } from './replay/new-runs.js';
import { recordingsIn } from './replay/recordings.js';
import { type ProveReport, reportOf } from './report.js';
import { namedLessons, type ProveSettings } from './settings.js';
import { attemptsOn } from './tasks/attempts.js';
import { onTasks, type ProofContext, proofContextOf } from './tasks/on-tasks.js';
import { armsOf, proveUnits } from './units.js';

export const proving: Operation<ProveSettings, ProveUnits, Findings> = {
  name: 'prove',
  prepare: prepareUnits,
  phases: (executor) => proveOperation(executor),
};

/** Tests lessons against going without: on `tasks`, or else by replay of the store's runs. */
export async function prove(
  store: Store,
  settings: ProveSettings,
  given: Partial<Scope> = {},
): Promise<ProveReport> {
  expectStore(store, 'prove');
  await namedLessons(store, settings); // A wrong id opens no job.
  return inProof(store, settings, toScope(given), {}, async (jobContext) => {
    if (settings.tasks === undefined)
      await diagnoseNewRuns(proofContextOf(jobContext, settings), jobContext.scope);
    const prepared = await prepareUnits(jobContext, settings);
    const { way, arms, attempts, proofContext } = prepared;
    const findings = await carryOut(proving, prepared, jobContext, settings);
    return {
      way,
      ...(await reportOf(arms, findings, attempts, proofContext)),
      stopped: jobContext.breaker.stopped,
    };
  });
}

async function prepareUnits(jobContext: JobContext, settings: ProveSettings) {
  const proofContext = proofContextOf(jobContext, settings);
  const { runner, ...rest } = await runnerOf(proofContext, jobContext.scope);
  const arms = await armsOf(runner, proofContext, async () => {
    const named = await namedLessons(jobContext.store, settings);
    return named.length > 0 ? uniqueBy(named, ({ id }) => id) : due(proofContext);
  });
  const attempts = attemptsOn(runner, jobContext.job.journal, jobContext.breaker, jobContext.scope);
  const units = proveUnits(arms, runner.way, attempts, proofContext);
  return { ...rest, units, way: runner.way, arms, attempts, proofContext };
}

async function runnerOf(proofContext: ProofContext, scope: Scope) {
  const { store, job, models, settings } = proofContext;
  const { tasks, effects } = settings;
  if (tasks === undefined) return { runner: byReplay(await recordingsIn(store, effects), proofContext) };
  const workload = await loadWorkload({ ...settings, tasks }, models, job.journal, scope);
  const runner = await onTasks(workload, proofContext);
  return { runner, opaque: workload.opaque, material: [runner.tasks, workload.material] };
}

/** A proven lesson is tested again once its proof is stale, or was made with another model. On tasks, so is one that only a replay proved. */
async function due({ store, settings, models }: ProofContext): Promise<Lesson[]> {
  const all = await store.lessons.list(inUse);
  if (settings.together) return all;
  const model =
    (settings.actorModel ?? settings.model ?? 'none') === 'none' ? undefined : models('actor').name;
  const proofs = (await withProofs(store, all)).map(({ proof }) => proof);
  return all.filter(({ status }, at) => {
    const { stale = [], models: used = [], way } = proofs[at] ?? {};
    const isOtherModel =
      model !== undefined && used.length > 0 && !used.some((one) => isSameModel(one, model));
    const isWeaker = way === 'replay' && settings.tasks !== undefined;
    return status !== 'proven' || isWeaker || stale.length > 0 || isOtherModel;
  });
}
